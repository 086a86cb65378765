% The built-ins that are written in Prolog, one clause to a line.
% A header gives the name and arity, then the modes that `Builtin::modes` describes.

% Control.

%! $body/2
'$body'(G, _) :- var(G), !, call(G).
'$body'((A, B), Cut) :- !, '$body'(A, Cut), '$body'(B, Cut).
'$body'((A ; B), Cut) :- !, '$either'(A, B, Cut).
'$body'('|'(A, B), Cut) :- !, '$either'(A, B, Cut).
'$body'((If -> Then), Cut) :- !, (call(If) -> '$body'(Then, Cut)).
'$body'((If *-> Then), Cut) :- !, call(If), '$body'(Then, Cut).
'$body'(\+ G, _) :- !, \+ call(G).
'$body'(!, Cut) :- !, '$cut'(Cut).
'$body'(true, _) :- !.
'$body'(G, _) :- G \== fail, call(G).
%! $either/3
'$either'(A, _, _) :- var(A), !, call(A).
'$either'((If -> Then), Else, Cut) :- !, (call(If) -> '$body'(Then, Cut) ; '$body'(Else, Cut)).
'$either'((If *-> Then), Else, Cut) :- !, (call(If) *-> '$body'(Then, Cut) ; '$body'(Else, Cut)).
'$either'(A, B, Cut) :- ('$body'(A, Cut) ; '$body'(B, Cut)).
%! false/0
false :- fail.
%! not/1 0
not(G) :- \+ call(G).
%! once/1 0
once(G) :- call(G), !.
%! ignore/1 0
ignore(G) :- (call(G) -> true ; true).
%! forall/2 00
forall(If, Then) :- \+ (call(If), \+ call(Then)).
%! repeat/0
repeat :- (true ; repeat).
%! catch/3 0@0
catch(G, Catcher, Recovery) :- '$catch'(call(G), ('$ball'(Ball), (Ball = Catcher -> call(Recovery) ; throw(Ball)))).
%! ^/2 @0
'^'(_, G) :- call(G).
%! :/2 @0
':'(M, G) :- '$module'(M), call(G).
%! :/3 @1@
':'(M, G, A) :- '$module'(M), call(G, A).
%! :/4 @2@@
':'(M, G, A, B) :- '$module'(M), call(G, A, B).
%! :/5 @3@@@
':'(M, G, A, B, C) :- '$module'(M), call(G, A, B, C).
%! :/6 @4@@@@
':'(M, G, A, B, C, D) :- '$module'(M), call(G, A, B, C, D).
%! :/7 @5@@@@@
':'(M, G, A, B, C, D, E) :- '$module'(M), call(G, A, B, C, D, E).
%! :/8 @6@@@@@@
':'(M, G, A, B, C, D, E, F) :- '$module'(M), call(G, A, B, C, D, E, F).
%! :/9 @7@@@@@@@
':'(M, G, A, B, C, D, E, F, H) :- '$module'(M), call(G, A, B, C, D, E, F, H).
%! $module/1
'$module'(M) :- (atom(M) -> true ; '$unsupported').
%! >>/3 @0@
'>>'(Ps, G, A) :- '$lambda'(Ps, G, [A]).
%! >>/4 @0@@
'>>'(Ps, G, A, B) :- '$lambda'(Ps, G, [A, B]).
%! >>/5 @0@@@
'>>'(Ps, G, A, B, C) :- '$lambda'(Ps, G, [A, B, C]).
%! $lambda/3
'$lambda'(Ps, _, _) :- var(Ps), !, '$list'(Ps).
'$lambda'(Free/Ps, G, Args) :- !, (nonvar(Free), (Free = {_} ; Free == {}) -> true ; '$out_of_range'), copy_term(Free/Ps-G, Free/Qs-H), '$apply'(Qs, H, Args).
'$lambda'(Ps, G, Args) :- copy_term(Ps-G, Qs-H), '$apply'(Qs, H, Args).
%! $apply/3
'$apply'(Ps, G, Args) :- '$list'(Ps), length(Ps, N), (length(Own, N), append(Own, Rest, Args) -> true ; '$out_of_range'), Ps = Own, Call =.. [call, G|Rest], call(Call).

% All solutions.

%! findall/3 @0?
findall(T, G, List) :- '$open_bag'(Bag), \+ (call(G), '$add_to_bag'(Bag, T), fail), '$close_bag'(Bag, List).
%! findall/4 @0@@
findall(T, G, List, Tail) :- findall(T, G, Items), append(Items, Tail, List).
%! bagof/3 @0@
bagof(T, G, Bag) :- '$quantified'(G, H, T, Bound), '$free'(Bound, H, Free), findall(Free-T, H, Pairs), '$bag'(Pairs, Free, Bag).
%! setof/3 @0@
setof(T, G, Set) :- bagof(T, G, Bag), sort(Bag, Set).
%! $quantified/4
'$quantified'(G, G, Bound, Bound) :- var(G), !.
'$quantified'(V^G, H, T, Bound) :- !, '$quantified'(G, H, V-T, Bound).
'$quantified'(M:G, H, T, Bound) :- atom(M), !, '$quantified'(G, H, T, Bound).
'$quantified'(G, G, Bound, Bound).
%! $free/3
'$free'(Bound, G, Free) :- term_variables(Bound, Vs), term_variables(Vs-G, All), append(Vs, Free, All).
%! $bag/3
'$bag'(Pairs, Free, Bag) :- keysort(Pairs, Sorted), '$groups'(Sorted, Groups), member(Free-Bag, Groups).
%! $groups/2
'$groups'([], []).
'$groups'([K-V|Pairs], [K-[V|Vs]|Groups]) :- '$same_key'(Pairs, K, Vs, Rest), '$groups'(Rest, Groups).
%! $same_key/4
'$same_key'([L-V|Pairs], K, [V|Vs], Rest) :- K =@= L, !, K = L, '$same_key'(Pairs, K, Vs, Rest).
'$same_key'(Rest, _, [], Rest).
%! aggregate_all/3 @0?
aggregate_all(Spec, G, Result) :- '$item'(Spec, Item), findall(Item, G, Items), '$aggregate'(Spec, Items, Result).
%! aggregate/3 @0@
aggregate(Spec, G, Result) :- '$item'(Spec, Item), bagof(Item, G, Items), (Spec = min(_) -> '$numbers'(Items) ; true), '$aggregate'(Spec, Items, Result).
%! $item/2
'$item'(Spec, _) :- var(Spec), !, '$integer'(Spec).
'$item'(count, 1) :- !.
'$item'(Spec, X) :- memberchk(Spec, [sum(X), max(X), min(X), bag(X), set(X)]), !.
'$item'(Spec, X-W) :- memberchk(Spec, [max(X, W), min(X, W)]), !.
'$item'(_, _) :- '$unsupported'.
%! $aggregate/3
'$aggregate'(count, Xs, N) :- length(Xs, N).
'$aggregate'(sum(_), Xs, Sum) :- sum_list(Xs, Sum).
'$aggregate'(bag(_), Xs, Xs).
'$aggregate'(set(_), Xs, Set) :- sort(Xs, Set).
'$aggregate'(max(_), [X|Xs], Max) :- max_list([X, X|Xs], Max).
'$aggregate'(min(_), [X|Xs], Min) :- min_list([X, X|Xs], Min).
'$aggregate'(max(_, _), [Pair|Pairs], max(X, W)) :- pairs_keys([Pair|Pairs], Xs), '$numbers'(Xs), '$best'(Pairs, >, Pair, X-W).
'$aggregate'(min(_, _), [Pair|Pairs], min(X, W)) :- pairs_keys([Pair|Pairs], Xs), '$numbers'(Xs), '$best'(Pairs, <, Pair, X-W).
%! $numbers/1
'$numbers'([]).
'$numbers'([X|Xs]) :- (number(X) -> '$numbers'(Xs) ; '$unsupported').
%! $best/4
'$best'([], _, Best, Best).
'$best'([X-W|Pairs], Beats, Y-V, Best) :- (Beats == (>), X > Y -> Next = X-W ; Beats == (<), X < Y -> Next = X-W ; Next = Y-V), '$best'(Pairs, Beats, Next, Best).

% Terms and numbers.

%! \=/2 @@
X \= Y :- \+ X = Y.
%! \=@=/2 @@
X \=@= Y :- \+ X =@= Y.
%! dif/2 ++
dif(X, Y) :- (\+ X = Y -> true ; X == Y -> fail ; '$integer'(_)).
%! subsumes_term/2 @@
subsumes_term(G, S) :- \+ \+ (term_variables(S, Vs), G = S, term_variables(Vs, Ws), Vs == Ws).
%! arg/3 ?+?
arg(N, T, A) :- '$optional_natural'(N), T =.. [_|Args], (Args == [] -> '$out_of_range' ; nth1(N, Args, A)).
%! $optional_natural/1
'$optional_natural'(N) :- (var(N) -> true ; '$natural'(N)).
%! $optional_integer/1
'$optional_integer'(N) :- (var(N) -> true ; '$integer'(N)).
%! between/3 ++?
between(Low, High, X) :- '$integer'(Low), (nonvar(High), memberchk(High, [inf, infinite]) -> true ; '$integer'(High)), '$between'(X, Low, High).
%! $between/3
'$between'(X, Low, High) :- (var(X) -> '$count'(Low, High, X) ; '$integer'(X), Low =< X, (atom(High) -> true ; X =< High)).
%! $count/3
'$count'(Low, High, X) :- (atom(High) -> true ; Low =< High), (X = Low ; Next is Low + 1, '$count'(Next, High, X)).
%! plus/3 ++? +?+ ?++
plus(X, Y, Z) :- '$optional_integer'(X), '$optional_integer'(Y), '$optional_integer'(Z), (var(X) -> X is Z - Y ; var(Y) -> Y is Z - X ; Z is X + Y).
%! abs/2 +?
abs(X, Y) :- Y is abs(X).
%! numlist/3 ++?
numlist(Low, High, List) :- '$integer'(High), findall(X, between(Low, High, X), List), List \== [].

% Lists.

%! length/2 +? @+
length(List, N) :- (var(N) -> true ; '$natural'(N)), '$skip_list'(List, Seen, Tail), '$length'(Tail, Seen, N).
%! $length/3
'$length'(Tail, Seen, N) :- Tail == [], !, N = Seen.
'$length'([], N, N).
'$length'([_|Tail], Seen, N) :- (var(N) -> true ; Seen < N), Next is Seen + 1, '$length'(Tail, Next, N).
%! member/2 ?+
member(X, [Y|Ys]) :- '$member'(Ys, Y, X).
%! $member/3
'$member'(_, X, X).
'$member'([Y|Ys], _, X) :- '$member'(Ys, Y, X).
%! memberchk/2 @+
memberchk(X, List) :- ('$ground_member'(X, List, Found) -> Found == 1 ; member(X, List) -> true ; '$list'(List), fail).
%! append/3 +@? ??+
append([], List, List).
append([X|Xs], List, [X|Rest]) :- append(Xs, List, Rest).
%! append/2 +?
append(Lists, All) :- '$list'(Lists), '$append'(Lists, All).
%! $append/2
'$append'([], []).
'$append'([List|Lists], All) :- append(List, Rest, All), '$append'(Lists, Rest).
%! prefix/2 ?+
prefix(Part, Whole) :- append(Part, _, Whole).
%! select/3 ?+? @?+
select(X, [X|Xs], Xs).
select(X, [Y|Xs], [Y|Ys]) :- select(X, Xs, Ys).
%! select/4 ?+@?
select(X, [X|Xs], Y, [Y|Xs]).
select(X, [Z|Xs], Y, [Z|Ys]) :- select(X, Xs, Y, Ys).
%! selectchk/3 @@@
selectchk(X, List, Rest) :- select(X, List, Found), !, Rest = Found.
%! nextto/3 ??+
nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|Zs]) :- nextto(X, Y, Zs).
%! delete/3 +@?
delete([], _, []).
delete([X|Xs], Y, Rest) :- (X \= Y -> Rest = [X|Kept] ; Rest = Kept), delete(Xs, Y, Kept).
%! nth0/3 ?+?
nth0(I, List, X) :- '$nth'(0, I, List, X, _).
%! nth1/3 ?+?
nth1(I, List, X) :- '$nth'(1, I, List, X, _).
%! nth0/4 ?+?? @?@+
nth0(I, List, X, Rest) :- '$optional_natural'(I), '$nth'(0, I, List, X, Rest).
%! nth1/4 ?+?? @?@+
nth1(I, List, X, Rest) :- '$optional_natural'(I), (I == 0 -> '$out_of_range' ; '$nth'(1, I, List, X, Rest)).
%! $nth/5
'$nth'(At, I, List, X, Rest) :- (var(I) -> '$each'(List, At, I, X, Rest) ; '$integer'(I), Skip is I - At, Skip >= 0, '$at'(Skip, List, X, Rest)).
%! $each/5
'$each'([X|Rest], I, I, X, Rest).
'$each'([Y|Ys], At, I, X, [Y|Rest]) :- Next is At + 1, '$each'(Ys, Next, I, X, Rest).
%! $at/4
'$at'(0, List, X, Rest) :- !, List = [X|Rest].
'$at'(Skip, [Y|Ys], X, [Y|Rest]) :- succ(Less, Skip), '$at'(Less, Ys, X, Rest).
%! last/2 +?
last([X], X).
last([_|Xs], X) :- last(Xs, X).
%! same_length/2 +@ @+
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).
%! reverse/2 +? ?+
reverse(List, Reversed) :- '$reverse'(List, [], Reversed, Reversed).
%! $reverse/4
'$reverse'([], Done, Done, []).
'$reverse'([X|Xs], Done, Reversed, [_|Bound]) :- '$reverse'(Xs, [X|Done], Reversed, Bound).
%! permutation/2 +? ?+
permutation(Xs, Ys) :- '$skip_list'(Xs, _, _), '$skip_list'(Ys, _, _), same_length(Xs, Ys), '$permute'(Xs, Ys).
%! $permute/2
'$permute'([], []).
'$permute'(Xs, [Y|Ys]) :- select(Y, Xs, Rest), '$permute'(Rest, Ys).
%! flatten/2 @?
flatten(Tree, List) :- '$flatten'(Tree, [], Flat), List = Flat.
%! $flatten/3
'$flatten'(X, Tail, [X|Tail]) :- var(X), !.
'$flatten'([], Tail, Tail) :- !.
'$flatten'([X|Xs], Tail, List) :- !, '$flatten'(X, Middle, List), '$flatten'(Xs, Tail, Middle).
'$flatten'(X, Tail, [X|Tail]).
%! sum_list/2 +?
sum_list(Xs, Sum) :- '$list'(Xs), '$fold'(Xs, +, 0, Sum).
%! sumlist/2 +?
sumlist(Xs, Sum) :- sum_list(Xs, Sum).
%! max_list/2 +?
max_list(List, Max) :- '$list'(List), List = [X|Xs], '$fold'(Xs, max, X, Max).
%! min_list/2 +?
min_list(List, Min) :- '$list'(List), List = [X|Xs], '$fold'(Xs, min, X, Min).
%! $fold/4
'$fold'([], _, Result, Result).
'$fold'([X|Xs], Op, SoFar, Result) :- Expression =.. [Op, SoFar, X], Next is Expression, '$fold'(Xs, Op, Next, Result).
%! max_member/2 ?+
max_member(Max, List) :- sort(0, @>=, List, [Max|_]).
%! min_member/2 ?+
min_member(Min, List) :- msort(List, [Min|_]).
%! sort/2 +?
sort(List, Sorted) :- sort(0, @<, List, Sorted).
%! msort/2 +?
msort(List, Sorted) :- sort(0, @=<, List, Sorted).
%! keysort/2 +?
keysort(Pairs, Sorted) :- sort(1, @=<, Pairs, Own), (pairs_keys(Own, _) -> Sorted = Own ; '$out_of_range').
%! predsort/3 3+@
predsort(Order, List, Sorted) :- '$list'(List), '$merge_sort'(List, Order, Own), !, Sorted = Own.
%! $merge_sort/3
'$merge_sort'(List, _, List) :- List \= [_, _|_], !.
'$merge_sort'(List, Order, Sorted) :- length(List, N), Half is N // 2, length(Front, Half), append(Front, Back, List), '$merge_sort'(Front, Order, Xs), '$merge_sort'(Back, Order, Ys), '$merge'(Xs, Ys, Order, Sorted).
%! $merge/4
'$merge'([], Ys, _, Ys) :- !.
'$merge'(Xs, [], _, Xs) :- !.
'$merge'([X|Xs], [Y|Ys], Order, List) :- call(Order, O, X, Y), !, (O = (<) -> List = [X|Rest], '$merge'(Xs, [Y|Ys], Order, Rest) ; O = (=) -> '$merge'([X|Xs], Ys, Order, List) ; O = (>), List = [Y|Rest], '$merge'([X|Xs], Ys, Order, Rest)).
%! list_to_set/2 +?
list_to_set(List, Set) :- '$list'(List), '$each_once'(List, [], Set).
%! $each_once/3
'$each_once'([], _, []).
'$each_once'([X|Xs], Seen, Set) :- ('$has'(Seen, X) -> '$each_once'(Xs, Seen, Set) ; Set = [X|Rest], '$each_once'(Xs, [X|Seen], Rest)).
%! is_set/1 @
is_set(List) :- is_list(List), sort(List, Set), same_length(List, Set).
%! subset/2 ++
subset(Xs, Set) :- '$list'(Xs), '$divide'(Xs, Set, _, []).
%! subtract/3 ++?
subtract(Xs, Ys, Left) :- '$list'(Xs), '$divide'(Xs, Ys, _, Left).
%! intersection/3 ++?
intersection(Xs, Ys, Both) :- '$list'(Xs), '$divide'(Xs, Ys, Both, _).
%! $divide/4
'$divide'([], _, [], []).
'$divide'([X|Xs], Ys, In, Out) :- (memberchk(X, Ys) -> In = [X|Is], Out = Os ; In = Is, Out = [X|Os]), '$divide'(Xs, Ys, Is, Os).
%! union/3 ++?
union(Xs, Ys, Either) :- subtract(Xs, Ys, Own), append(Own, Ys, Either).
%! list_to_ord_set/2 +?
list_to_ord_set(List, Set) :- sort(List, Set).
%! $has/2
'$has'(List, X) :- member(Y, List), Y == X, !.
%! $ordered/1
'$ordered'(Set) :- (is_list(Set), sort(Set, Sorted), Set == Sorted -> true ; '$unsupported').
%! $ord_divide/4
'$ord_divide'([], _, [], []).
'$ord_divide'([X|Xs], Ys, In, Out) :- ('$has'(Ys, X) -> In = [X|Is], Out = Os ; In = Is, Out = [X|Os]), '$ord_divide'(Xs, Ys, Is, Os).
%! ord_memberchk/2 @+
ord_memberchk(X, Set) :- '$ordered'(Set), '$has'(Set, X).
%! ord_subset/2 ++
ord_subset(Xs, Ys) :- ord_subtract(Xs, Ys, []).
%! ord_union/3 ++?
ord_union(Xs, Ys, Either) :- '$ordered'(Xs), '$ordered'(Ys), append(Xs, Ys, All), (ground(All) -> sort(All, Either) ; '$unsupported').
%! ord_subtract/3 ++?
ord_subtract(Xs, Ys, Left) :- '$ordered'(Xs), '$ordered'(Ys), '$ord_divide'(Xs, Ys, _, Left).
%! ord_intersection/3 ++?
ord_intersection(Xs, Ys, Both) :- '$ordered'(Xs), '$ordered'(Ys), '$ord_divide'(Xs, Ys, Both, _).
%! ord_add_element/3 +@?
ord_add_element(Set, X, More) :- ord_union(Set, [X], More).
%! pairs_keys_values/3 +?? ?+@ ?@+
pairs_keys_values([], [], []).
pairs_keys_values([K-V|Pairs], [K|Ks], [V|Vs]) :- pairs_keys_values(Pairs, Ks, Vs).
%! pairs_keys/2 +? @+
pairs_keys(Pairs, Keys) :- pairs_keys_values(Pairs, Keys, _).
%! pairs_values/2 +? @+
pairs_values(Pairs, Values) :- pairs_keys_values(Pairs, _, Values).
%! maplist/2 1@
maplist(_, []).
maplist(G, [X|Xs]) :- call(G, X), maplist(G, Xs).
%! maplist/3 2@@
maplist(_, [], []).
maplist(G, [X|Xs], [Y|Ys]) :- call(G, X, Y), maplist(G, Xs, Ys).
%! maplist/4 3@@@
maplist(_, [], [], []).
maplist(G, [X|Xs], [Y|Ys], [Z|Zs]) :- call(G, X, Y, Z), maplist(G, Xs, Ys, Zs).
%! include/3 1+@
include(G, List, Kept) :- partition(G, List, Kept, _).
%! exclude/3 1+@
exclude(G, List, Kept) :- partition(G, List, _, Kept).
%! partition/4 1+@@
partition(_, [], [], []).
partition(G, [X|Xs], In, Out) :- (call(G, X) -> In = [X|Is], Out = Os ; In = Is, Out = [X|Os]), partition(G, Xs, Is, Os).
%! foldl/4 3+@@
foldl(_, [], Result, Result).
foldl(G, [X|Xs], SoFar, Result) :- call(G, X, SoFar, Next), foldl(G, Xs, Next, Result).

% Text. The forms and kinds are those of `'$text'/4`.

%! $convert/4
'$convert'(X, KindOfX, Y, KindOfY) :- ('$is_text'(any, X) -> '$same_text'(X, Y, KindOfY) ; '$text'(any, Y, KindOfX, X)).
%! $same_text/3
'$same_text'(Known, Y, Kind) :- ('$is_text'(any, Y) -> '$text'(any, Known, codes, Codes), '$text'(any, Y, codes, Codes) ; '$text'(any, Known, Kind, Y)).
%! $spell/3
'$spell'(A, List, Kind) :- (var(A) -> '$text'(list, List, atom, A) ; '$text'(atomic, A, Kind, Own), '$spelt'(List, Kind, Own)).
%! $spelt/3
'$spelt'(List, Kind, Own) :- (List = Own -> true ; ground(List) -> '$text'(list, List, Kind, Own) ; '$skip_list'(List, _, _), fail).
%! atom_codes/2 +? @+
atom_codes(A, Codes) :- '$spell'(A, Codes, codes).
%! atom_chars/2 +? @+
atom_chars(A, Chars) :- '$spell'(A, Chars, chars).
%! atom_string/2 +? @+
atom_string(A, String) :- '$convert'(A, atom, String, string).
%! string_codes/2 +? @+
string_codes(String, Codes) :- '$spell_string'(String, Codes, codes).
%! string_chars/2 +? @+
string_chars(String, Chars) :- '$spell_string'(String, Chars, chars).
%! $spell_string/3
'$spell_string'(String, List, Kind) :- (var(String) -> '$text'(list, List, string, String) ; '$same_text'(String, List, Kind)).
%! string_to_atom/2 +? @+
string_to_atom(String, A) :- '$convert'(String, string, A, atom).
%! number_codes/2 +? @+
number_codes(N, Codes) :- '$spell_number'(N, Codes, codes).
%! number_chars/2 +? @+
number_chars(N, Chars) :- '$spell_number'(N, Chars, chars).
%! $spell_number/3
'$spell_number'(N, _, _) :- nonvar(N), \+ number(N), '$integer'(N).
'$spell_number'(N, List, Kind) :- nonvar(N), \+ '$is_text'(list, List), !, '$spell'(N, List, Kind).
'$spell_number'(N, List, _) :- ('$text'(list, List, indented_number, Own) -> N = Own ; throw(error(syntax_error(illegal_number), _))).
%! atom_number/2 +? @+
atom_number(A, N) :- ((atom(A) ; string(A)) -> '$text'(atomic, A, number, N) ; '$write_number'(N, atom, A)).
%! number_string/2 +@ ?+
number_string(N, _) :- nonvar(N), \+ number(N), '$integer'(N).
number_string(N, String) :- (var(String) -> '$write_number'(N, string, String) ; '$text'(list, String, number, N)).
%! $write_number/3
'$write_number'(N, Kind, Text) :- (number(N) -> '$text'(atomic, N, Kind, Text) ; '$integer'(N)).
%! name/2 +? @+
name(X, Codes) :- (var(X), '$text'(list, Codes, number, X) -> true ; atom_codes(X, Codes)).
%! char_code/2 +? ?+
char_code(Char, Code) :- '$optional_natural'(Code), (var(Char) -> atom_codes(Char, [Code]) ; \+ number(Char), atom_codes(Char, [Own]) -> Code = Own ; '$out_of_range').
%! atom_length/2 +?
atom_length(A, N) :- '$text'(any, A, codes, Codes), length(Codes, N).
%! string_length/2 +?
string_length(String, N) :- atom_length(String, N).
%! upcase_atom/2 +?
upcase_atom(A, Upper) :- '$recase'(A, upper, atom, Upper).
%! downcase_atom/2 +?
downcase_atom(A, Lower) :- '$recase'(A, lower, atom, Lower).
%! string_upper/2 +?
string_upper(String, Upper) :- '$recase'(String, upper, string, Upper).
%! string_lower/2 +?
string_lower(String, Lower) :- '$recase'(String, lower, string, Lower).
%! $recase/4
'$recase'(Text, Case, Kind, Result) :- '$text'(atomic, Text, Case, Own), '$known'(Result, Codes), string_codes(Own, Codes), '$fill'(Result, Kind, Codes).
%! atom_concat/3 ++? ??+
atom_concat(A, B, Whole) :- '$concat'(atom, A, B, Whole).
%! string_concat/3 ++? ??+
string_concat(A, B, Whole) :- '$concat'(string, A, B, Whole).
%! $concat/4
'$concat'(Kind, A, B, C) :- '$known'(A, As), '$known'(B, Bs), (nonvar(A), nonvar(B) -> '$known'(C, Cs) ; '$text'(atomic, C, codes, Cs)), append(As, Bs, Cs), '$fill'(A, Kind, As), '$fill'(B, Kind, Bs), '$fill'(C, Kind, Cs).
%! $known/2
'$known'(X, Codes) :- (var(X) -> true ; '$text'(atomic, X, codes, Codes)).
%! $fill/3
'$fill'(X, Kind, Codes) :- (var(X) -> '$text'(list, Codes, Kind, X) ; '$known'(X, Codes)).
%! sub_atom/5 +????
sub_atom(A, Before, Length, After, Part) :- '$sub'(atom, A, Before, Length, After, Part).
%! sub_string/5 +????
sub_string(String, Before, Length, After, Part) :- '$sub'(string, String, Before, Length, After, Part).
%! $sub/6
'$sub'(Kind, A, B, L, R, Part) :- '$text'(atomic, A, codes, Cs), '$optional_natural'(B), '$optional_natural'(L), '$optional_natural'(R), '$known'(Part, Ps), length(Cs, N), '$from'(Cs, 0, B, Rest), '$take'(Rest, Ps, L), R is N - B - L, '$fill'(Part, Kind, Ps).
%! $from/4
'$from'(List, At, At, List).
'$from'([_|List], At, B, Rest) :- At \== B, Next is At + 1, '$from'(List, Next, B, Rest).
%! $take/3
'$take'(List, Part, L) :- (var(L) -> append(Part, _, List), length(Part, L) ; length(Part, L), append(Part, _, List)).
%! atomic_list_concat/2 +?
atomic_list_concat(Parts, Whole) :- '$join'(Parts, '', Whole).
%! atomic_list_concat/3 ++? @++
atomic_list_concat(Parts, Separator, Whole) :- (ground(Parts) -> '$join'(Parts, Separator, Whole) ; '$skip_list'(Parts, _, _), '$split'(Whole, Separator, Parts)).

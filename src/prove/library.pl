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
':'(_, G) :- call(G).
%! >>/3 @0@
'>>'(Ps, G, A) :- '$lambda'(Ps, G, [A]).
%! >>/4 @0@@
'>>'(Ps, G, A, B) :- '$lambda'(Ps, G, [A, B]).
%! >>/5 @0@@@
'>>'(Ps, G, A, B, C) :- '$lambda'(Ps, G, [A, B, C]).
%! $lambda/3
'$lambda'(Free/Ps, G, Args) :- !, copy_term(Free/Ps-G, Free/Qs-H), '$apply'(Qs, H, Args).
'$lambda'(Ps, G, Args) :- copy_term(Ps-G, Qs-H), '$apply'(Qs, H, Args).
%! $apply/3
'$apply'(Ps, G, Args) :- append(Ps, Rest, Args), !, Call =.. [call, G|Rest], call(Call).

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
'$quantified'(G, H, T, Bound) :- (nonvar(G), G = V^Inner -> '$quantified'(Inner, H, V-T, Bound) ; H = G, Bound = T).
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
aggregate(Spec, G, Result) :- '$item'(Spec, Item), bagof(Item, G, Items), '$aggregate'(Spec, Items, Result).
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
'$aggregate'(max(_), [X|Xs], Max) :- (atom(X) -> max_member(Max, [X|Xs]) ; max_list([X, X|Xs], Max)).
'$aggregate'(min(_), [X|Xs], Min) :- (atom(X) -> min_member(Min, [X|Xs]) ; min_list([X, X|Xs], Min)).
'$aggregate'(max(_, _), Pairs, max(X, W)) :- '$values'(Pairs, Values), sort(1, @>=, Values, [First|_]), First = X-W.
'$aggregate'(min(_, _), Pairs, min(X, W)) :- '$values'(Pairs, Values), sort(1, @=<, Values, [First|_]), First = X-W.
%! $values/2
'$values'([], []).
'$values'([X-W|Pairs], [V-W|Values]) :- (atom(X) -> V = X ; V is X), '$values'(Pairs, Values).

% Terms and numbers.

%! \=/2 @@
X \= Y :- \+ X = Y.
%! \=@=/2 @@
X \=@= Y :- \+ X =@= Y.
%! dif/2 ++
dif(X, Y) :- (X \= Y -> true ; X == Y -> fail ; '$integer'(_)).
%! subsumes_term/2 @@
subsumes_term(G, S) :- \+ \+ (term_variables(S, Vs), G = S, term_variables(Vs, Ws), Vs == Ws).
%! arg/3 ?+?
arg(N, T, A) :- T =.. [_|Args], nth1(N, Args, A).
%! between/3 ++?
between(Low, High, X) :- '$integer'(Low), (nonvar(High), memberchk(High, [inf, infinite]) -> true ; '$integer'(High)), '$between'(X, Low, High).
%! $between/3
'$between'(X, Low, High) :- (var(X) -> '$count'(Low, High, X) ; '$integer'(X), Low =< X, (atom(High) -> true ; X =< High)).
%! $count/3
'$count'(Low, High, X) :- (atom(High) -> true ; Low =< High), (X = Low ; Next is Low + 1, '$count'(Next, High, X)).
%! plus/3 ++? +?+ ?++
plus(X, Y, Z) :- (var(X) -> X is Z - Y ; var(Y) -> Y is Z - X ; Z is X + Y).
%! abs/2 +?
abs(X, Y) :- Y is abs(X).
%! numlist/3 ++?
numlist(Low, High, List) :- '$integer'(High), findall(X, between(Low, High, X), List), List \== [].

% Lists.

%! length/2 +? @+
length(List, N) :- (var(N) -> true ; '$integer'(N)), '$skip_list'(List, Seen, Tail), '$length'(Tail, Seen, N).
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
memberchk(X, List) :- member(X, List), !.
%! append/3 +@? ??+
append([], List, List).
append([X|Xs], List, [X|Rest]) :- append(Xs, List, Rest).
%! append/2 +?
append([], []).
append([List|Lists], All) :- append(List, Rest, All), append(Lists, Rest).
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
nth0(I, List, X) :- nth0(I, List, X, _).
%! nth1/3 ?+?
nth1(I, List, X) :- nth1(I, List, X, _).
%! nth0/4 ?+?? @?@+
nth0(I, List, X, Rest) :- '$nth'(0, I, List, X, Rest).
%! nth1/4 ?+?? @?@+
nth1(I, List, X, Rest) :- '$nth'(1, I, List, X, Rest).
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
permutation(Xs, Ys) :- same_length(Xs, Ys), '$permute'(Xs, Ys).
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
sum_list(Xs, Sum) :- '$fold'(Xs, +, 0, Sum).
%! sumlist/2 +?
sumlist(Xs, Sum) :- sum_list(Xs, Sum).
%! max_list/2 +?
max_list([X|Xs], Max) :- '$fold'(Xs, max, X, Max).
%! min_list/2 +?
min_list([X|Xs], Min) :- '$fold'(Xs, min, X, Min).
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
keysort(Pairs, Sorted) :- sort(1, @=<, Pairs, Sorted).
%! predsort/3 3+@
predsort(Order, List, Sorted) :- '$insert_all'(List, Order, [], Result), Sorted = Result.
%! $insert_all/4
'$insert_all'([], _, Sorted, Sorted).
'$insert_all'([X|Xs], Order, SoFar, Sorted) :- '$insert'(SoFar, Order, X, Next), '$insert_all'(Xs, Order, Next, Sorted).
%! $insert/4
'$insert'([], _, X, [X]).
'$insert'([Y|Ys], Order, X, List) :- call(Order, O, Y, X), !, (O == (<) -> List = [Y|Rest], '$insert'(Ys, Order, X, Rest) ; O == (=) -> List = [Y|Ys] ; List = [X, Y|Ys]).
%! list_to_set/2 +?
list_to_set(List, Set) :- '$each_once'(List, [], Set).
%! $each_once/3
'$each_once'([], _, []).
'$each_once'([X|Xs], Seen, Set) :- (member(Y, Seen), Y == X -> '$each_once'(Xs, Seen, Set) ; Set = [X|Rest], '$each_once'(Xs, [X|Seen], Rest)).
%! is_set/1 @
is_set(List) :- is_list(List), sort(List, Set), same_length(List, Set).
%! subset/2 ++
subset([], _).
subset([X|Xs], Set) :- memberchk(X, Set), subset(Xs, Set).
%! subtract/3 ++?
subtract([], _, []).
subtract([X|Xs], Ys, Left) :- (memberchk(X, Ys) -> Left = Rest ; Left = [X|Rest]), subtract(Xs, Ys, Rest).
%! intersection/3 ++?
intersection([], _, []).
intersection([X|Xs], Ys, Both) :- (memberchk(X, Ys) -> Both = [X|Rest] ; Both = Rest), intersection(Xs, Ys, Rest).
%! union/3 ++?
union(Xs, Ys, Either) :- subtract(Xs, Ys, Own), append(Own, Ys, Either).
%! list_to_ord_set/2 +?
list_to_ord_set(List, Set) :- sort(List, Set).
%! ord_memberchk/2 @+
ord_memberchk(X, Set) :- member(Y, Set), Y == X, !.
%! ord_subset/2 ++
ord_subset(Xs, Ys) :- subset(Xs, Ys).
%! ord_union/3 ++?
ord_union(Xs, Ys, Either) :- append(Xs, Ys, All), sort(All, Either).
%! ord_subtract/3 ++?
ord_subtract(Xs, Ys, Left) :- subtract(Xs, Ys, Left).
%! ord_intersection/3 ++?
ord_intersection(Xs, Ys, Both) :- intersection(Xs, Ys, Both).
%! ord_add_element/3 +@?
ord_add_element(Set, X, More) :- sort([X|Set], More).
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

% Text.

%! $convert/4
'$convert'(X, KindOfX, Y, KindOfY) :- (nonvar(X) -> '$text'(X, KindOfY, Y) ; Y == [] -> '$text'("", KindOfX, X) ; '$text'(Y, KindOfX, X)).
%! atom_codes/2 +? @+
atom_codes(A, Codes) :- '$convert'(A, atom, Codes, codes).
%! atom_chars/2 +? @+
atom_chars(A, Chars) :- '$convert'(A, atom, Chars, chars).
%! atom_string/2 +? @+
atom_string(A, String) :- '$convert'(A, atom, String, string).
%! string_codes/2 +? @+
string_codes(String, Codes) :- '$convert'(String, string, Codes, codes).
%! string_chars/2 +? @+
string_chars(String, Chars) :- '$convert'(String, string, Chars, chars).
%! string_to_atom/2 +? @+
string_to_atom(String, A) :- '$convert'(String, string, A, atom).
%! number_codes/2 +? @+
number_codes(N, Codes) :- (nonvar(N) -> '$text'(N, codes, Codes) ; '$text'(Codes, number, N) -> true ; throw(error(syntax_error(illegal_number), _))).
%! number_chars/2 +? @+
number_chars(N, Chars) :- (nonvar(N) -> '$text'(N, chars, Chars) ; number_codes(N, Chars)).
%! atom_number/2 +? @+
atom_number(A, N) :- '$convert'(A, atom, N, number).
%! number_string/2 +@ ?+
number_string(N, String) :- '$convert'(String, string, N, number).
%! name/2 +? @+
name(X, Codes) :- (var(X), '$text'(Codes, number, X) -> true ; atom_codes(X, Codes)).
%! char_code/2 +? ?+
char_code(Char, Code) :- atom_codes(Char, [Code]).
%! atom_length/2 +?
atom_length(A, N) :- '$text'(A, codes, Codes), length(Codes, N).
%! string_length/2 +?
string_length(String, N) :- atom_length(String, N).
%! upcase_atom/2 +?
upcase_atom(A, Upper) :- '$text'(A, upper, Codes), atom_codes(Upper, Codes).
%! downcase_atom/2 +?
downcase_atom(A, Lower) :- '$text'(A, lower, Codes), atom_codes(Lower, Codes).
%! string_upper/2 +?
string_upper(String, Upper) :- '$text'(String, upper, Codes), string_codes(Upper, Codes).
%! string_lower/2 +?
string_lower(String, Lower) :- '$text'(String, lower, Codes), string_codes(Lower, Codes).
%! atom_concat/3 ++? ??+
atom_concat(A, B, Whole) :- '$concat'(atom, A, B, Whole).
%! string_concat/3 ++? ??+
string_concat(A, B, Whole) :- '$concat'(string, A, B, Whole).
%! $concat/4
'$concat'(Kind, A, B, C) :- '$known'(A, As), '$known'(B, Bs), (nonvar(A), nonvar(B) -> '$known'(C, Cs) ; '$text'(C, codes, Cs)), append(As, Bs, Cs), '$fill'(A, Kind, As), '$fill'(B, Kind, Bs), '$fill'(C, Kind, Cs).
%! $known/2
'$known'(X, Codes) :- (var(X) -> true ; '$text'(X, codes, Codes)).
%! $fill/3
'$fill'(X, Kind, Codes) :- (var(X) -> '$convert'(X, Kind, Codes, codes) ; true).
%! sub_atom/5 +????
sub_atom(A, Before, Length, After, Part) :- '$sub'(atom, A, Before, Length, After, Part).
%! sub_string/5 +????
sub_string(String, Before, Length, After, Part) :- '$sub'(string, String, Before, Length, After, Part).
%! $sub/6
'$sub'(Kind, A, B, L, R, Part) :- '$text'(A, codes, Cs), '$known'(Part, Ps), length(Cs, N), '$from'(Cs, 0, B, Rest), '$take'(Rest, Ps, L), R is N - B - L, '$fill'(Part, Kind, Ps).
%! $from/4
'$from'(List, At, At, List).
'$from'([_|List], At, B, Rest) :- At \== B, Next is At + 1, '$from'(List, Next, B, Rest).
%! $take/3
'$take'(List, Part, L) :- (var(L) -> append(Part, _, List), length(Part, L) ; length(Part, L), append(Part, _, List)).
%! atomic_list_concat/2 +?
atomic_list_concat(Parts, Whole) :- '$join'(Parts, '', Whole).
%! atomic_list_concat/3 ++? @++
atomic_list_concat(Parts, Separator, Whole) :- (ground(Parts) -> '$join'(Parts, Separator, Whole) ; '$split'(Whole, Separator, Parts)).

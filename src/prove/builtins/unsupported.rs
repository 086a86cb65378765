//! SWI-Prolog's predicates that the prover refuses, so that a call to one is reported and does not just fail.

/// Each is a name, a slash and its arities.
const UNSUPPORTED: &str = "\
    assert/12 asserta/12 assertz/12 retract/1 retractall/1 abolish/12 clause/23 erase/1 recorda/23 recordz/23 \
    recorded/23 flag/3 nb_setval/2 nb_getval/2 b_setval/2 b_getval/2 setarg/3 nb_setarg/3 gensym/2 dynamic/1 [|]/2 \
    consult/1 ensure_loaded/1 use_module/12 load_files/12 op/3 current_op/3 current_predicate/12 \
    predicate_property/2 set_prolog_flag/2 current_prolog_flag/2 abolish_all_tables/0 tnot/1 listing/01 trace/0 \
    halt/01 abort/0 shell/012 process_create/3 getenv/2 setenv/2 sleep/1 get_time/1 statistics/2 thread_create/23 \
    open/34 close/12 see/1 seen/0 tell/1 told/0 read/12 read_term/23 get_char/12 get_code/12 peek_char/12 \
    read_line_to_string/2 read_line_to_codes/2 read_file_to_terms/3 csv_read_file/23 exists_file/1 delete_file/1 \
    write/2 writeln/2 writeq/2 nl/1 format/3 write_term/23 with_output_to/2 term_to_atom/2 term_string/2 \
    atom_to_term/3 sformat/3 char_type/2 code_type/2 split_string/4 string_code/3 text_concat/3 normalize_space/2 \
    text_to_string/2 random/13 random_between/3 random_member/2 random_permutation/2 random_select/3 set_random/1 \
    maybe/012 freeze/2 when/2 put_attr/3 get_attr/3 label/1 labeling/2 all_different/1 all_distinct/1 call_cleanup/2 \
    setup_call_cleanup/3 call_with_depth_limit/3 call_with_time_limit/2 call_with_inference_limit/3 findnsols/45 \
    limit/2 offset/2 order_by/2 distinct/12 aggregate/4 aggregate_all/4 foreach/2 apply/2 phrase/23 maplist/567 \
    foldl/567 partition/56 convlist/3 numbervars/13 term_hash/24 unify_with_occurs_check/2 compound_name_arguments/3 \
    compound_name_arity/3 sub_term/2 must_be/2 is_of_type/2 assertion/1 rational/1 divmod/4 clumped/2 \
    proper_length/2 max_member/3 min_member/3 subseq/3 group_pairs_by_key/2 transpose_pairs/2 ord_del_element/3 \
    ord_disjoint/2 ord_union/24 empty_assoc/1 get_assoc/35 put_assoc/4 list_to_assoc/2 assoc_to_list/2 \
    assoc_to_keys/2 assoc_to_values/2 call_nth/2 contains_term/2 contains_var/2 current_type/3 cyclic_term/1 \
    del_assoc/4 del_max_assoc/4 del_min_assoc/4 domain_error/2 existence_error/23 foldsubterms/45 free_of_term/2 \
    free_of_var/2 free_variables/4 gen_assoc/3 getrand/1 group_by/4 instantiation_error/1 is_assoc/1 is_ordset/1 \
    map_assoc/23 map_list_to_pairs/3 mapargs/3 mapsubterms/3 mapsubterms_var/3 max_assoc/3 min_assoc/3 \
    occurrences_of_term/3 occurrences_of_var/3 ord_empty/1 ord_intersect/23 ord_intersection/24 ord_list_to_assoc/2 \
    ord_selectchk/3 ord_seteq/2 ord_symdiff/3 permission_error/3 random_numlist/4 random_perm2/4 random_subseq/3 \
    randseq/3 randset/3 reduced/13 representation_error/1 resource_error/1 same_functor/234 scanl/4567 selectchk/4 \
    setrand/1 sub_term_shared_variables/3 sub_var/2 subsumes/2 subsumes_chk/2 syntax_error/1 term_factorized/3 \
    term_size/2 term_subsumer/3 term_variables/3 type_error/2 uninstantiation_error/1 variant/2 acyclic_term/1 \
    flush_output/01 put_char/12 write_canonical/12 print_message/2";

pub(super) fn contains(name: &str, arity: usize) -> bool {
    let entries = UNSUPPORTED.split(' ').filter_map(|entry| entry.strip_prefix(name)?.strip_prefix('/'));
    entries.flat_map(str::chars).any(|digit| digit.to_digit(10) == Some(arity as u32))
}

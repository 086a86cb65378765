if exists('b:current_syntax')
  finish
endif

syntax match foilOperator "[-+*/\\^<>=~:?@#&;!]\+"
syntax keyword foilOperator is mod rem div xor
syntax match foilPredicate "\<\k\+\ze("
syntax match foilVariable "\<[[:upper:]_]\k*"
syntax match foilNumber "\<\d\+\%(\.\d\+\)\=\%([eE][-+]\=\d\+\)\=\>"
syntax match foilNumber "\<0\%(x\x\+\|o\o\+\|b[01]\+\|'\%(\\.\|''\|.\)\)"
syntax region foilQuoted start=+'+ skip=+\\.+ end=+'\|$+
syntax region foilQuoted start=+"+ skip=+\\.+ end=+"\|$+

syntax match foilExample "\<\%(test_\)\=\%(pos\|neg\)\ze("
syntax match foilDirective "\%(:-\s*\)\@8<=\%(set\|include\|table_file\|continuous\|dynamic\|discontiguous\|table\|style_check\|use_module\)\>"
syntax region foilMode matchgroup=foilDirective start="\<mode[hb]\ze(" end="\ze\.\_s\|$"
      \ contains=foilPredicate,foilType,foilNumber,foilQuoted,foilComment
syntax match foilType "[-+#?]\k\+" contained

syntax match foilComment "%.*" contains=foilMarker,@Spell
syntax region foilComment start="/\*" end="\*/" contains=@Spell
syntax match foilMarker "foil:\%(begin\|end\)\>" contained
syntax sync minlines=100

highlight default link foilOperator Operator
highlight default link foilPredicate Function
highlight default link foilVariable Identifier
highlight default link foilNumber Number
highlight default link foilQuoted String
highlight default link foilExample Keyword
highlight default link foilDirective PreProc
highlight default link foilType Type
highlight default link foilComment Comment
highlight default link foilMarker SpecialComment
highlight default link @lsp.typemod.decorator.positive.foil Added
highlight default link @lsp.typemod.decorator.negative.foil Removed
highlight default link @lsp.type.macro.foil Title

let b:current_syntax = 'foil'

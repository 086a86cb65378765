if exists('b:current_syntax')
  finish
endif

syntax match foilreportHeading "^#\+ .*"
syntax match foilreportCovered "█\+"
syntax match foilreportRest "░\+"
syntax match foilreportChosen "^\s*→.*"

highlight default link foilreportHeading Title
highlight default link foilreportCovered Function
highlight default link foilreportRest NonText
highlight default link foilreportChosen Added

let b:current_syntax = 'foilreport'

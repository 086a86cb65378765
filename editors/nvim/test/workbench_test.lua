-- The main job, and the features that need more than one file.

local Editor = require("editor")

local files = {}
for _, name in ipairs({ "main.foil", "facts.foil", "endless.foil", "fruit.csv" }) do
  files[name] = table.concat(vim.fn.readfile(Editor.plugin .. "/../fixtures/" .. name, "b"), "\n")
end

local function expect(condition, text)
  assert(condition, "unexpected:\n" .. text)
end

return function(test)
  test("see a mistake, fix it, learn, read the rule, hover it and undo it", files, function(editor)
    editor:open("main.foil")
    editor:await(editor.diagnostics, "did you mean `female/1`")
    editor:go_to("femal(")
    editor:act("female")
    local fixed = editor:await(editor.text, "modeb(female(")

    editor:act("Learn rules for daughter/2")
    editor:go_to("daughter(A, B) :- female(A), parent(B, A).")
    local hover = editor:hover("2/2 positive")
    expect(hover:find("0/3 negative"), hover)

    editor:command("undo")
    expect(editor:text() == fixed, editor:text())
  end)

  test("a run shows progress, lets the user type and can be cancelled", files, function(editor)
    local function status_line()
      return editor:lua("return vim.api.nvim_eval_statusline(vim.o.statusline, {}).str")
    end
    editor:open("endless.foil")
    editor:command("FoilLearn ripe/1")
    editor:await(status_line, "%(1)")
    editor:see("Cancel learning ripe/1")
    editor:keys("Gored(plum.<Esc>")
    editor:await(editor.diagnostics, ")")
    expect(status_line():find("%(1)", 1, true), status_line())
    editor:command("FoilCancel")
    editor:await(editor.messages, "was cancelled")
    editor:await(function()
      return status_line():find("%(1)", 1, true) and status_line() or "no progress"
    end, "no progress")
  end)

  test("a note that is being typed on the last line stays whole when the block arrives", files, function(editor)
    editor:open("main.foil")
    editor:command("%s/femal(/female(/")
    editor:keys("Gofemale(zoe). % a note about<Cmd>FoilLearn<CR>")
    editor:await(editor.text, "foil:end")
    editor:keys(" Zoe<Esc>")
    editor:await(editor.text, "\nfemale(zoe). % a note about Zoe")
  end)

  test("a byte that is not UTF-8 is marked, and edits after it land in their place", files, function(editor)
    editor:open("main.foil")
    editor:lua([[vim.api.nvim_buf_set_lines(0, -1, -1, true, { "likes('caf\233', tea)." })]])
    editor:await(editor.diagnostics, "not UTF-8")
    editor:keys("GA likes(ann, tea).<Esc>")
    editor:go_to("tea")
    editor:await(editor.text, "likes(ann, tea).")
    editor:lua([[vim.lsp.buf.rename("coffee")]])
    editor:await(editor.text, "likes('caf\233', coffee). likes(ann, coffee).")
  end)

  test("formatting a file with a syntax error says why nothing happens", files, function(editor)
    editor:open("main.foil")
    editor:append("p(c d).")
    editor:lua("vim.lsp.buf.format({ async = true })")
    editor:await(editor.messages, "syntax error at main.foil:11")
  end)

  test("an open report follows learning and edits", files, function(editor)
    editor:open("main.foil")
    editor:command("%s/femal(/female(/ | FoilReport")
    editor:see("has no rules yet")
    editor:command("wincmd p | FoilLearn")
    editor:see("1. daughter(A, B) :- female(A), parent(B, A).")
    editor:keys("ggOfemale(.<CR><Esc>")
    editor:see("This report is incomplete: main.foil:1")
    editor:command("wincmd p")
    editor:go_to("neg daughter(ian, tom)")
    editor:keys("<CR>")
    editor:await(editor.line, "neg(daughter(ian, tom)).")
  end)

  test("a long message appears in a window, not in a prompt", files, function(editor)
    editor:open("main.foil")
    editor:append("daughter(A, B) :- female(A), parent(B, A).")
    editor:command("set columns=60 | FoilEvaluate")
    editor:see("│daughter/2: 2/2 positive")
    expect(editor:messages() == "", editor:messages())
  end)

  test("rename reaches an included file that is not open", files, function(editor)
    editor:open("main.foil")
    editor:go_to("parent(")
    editor:lua([[vim.lsp.buf.rename("raised")]])
    editor:await(editor.text, "modeb(raised(")
    editor:command("wall")
    local facts = editor:file("facts.foil")
    expect(facts == vim.trim((files["facts.foil"]:gsub("parent", "raised"))), facts)
  end)

  test("diagnostics follow an included file that changes on disk", files, function(editor)
    editor:open("main.foil")
    editor:await(editor.diagnostics, "femal/1")
    vim.fn.writefile({ "femal(ann).  parents(ann, mary)." }, editor.folder .. "/facts.foil")
    editor:await(editor.diagnostics, "did you mean `parents/2`")
  end)

  test("a table becomes a problem that learns", files, function(editor)
    editor:command("FoilImport fruit.csv")
    editor:choose("ripe")
    editor:await(editor.text, "table_file(")
    expect(editor:file("fruit.foil") == editor:text(), editor:file("fruit.foil"))
    editor:command("FoilLearn")
    local text = editor:await(editor.text, "foil:end")
    expect(text:find("foil:begin.*:%- .*red"), text)
  end)

  local popper = {
    ["my task/bias.pl"] = "head_pred(ripe, 1).  body_pred(red, 1).",
    ["my task/bk.pl"] = "red(plum).",
    ["my task/exs.pl"] = "pos(ripe(plum)).  neg(ripe(lime)).",
  }
  test("another system's problem is imported, twice, with nothing replaced", popper, function(editor)
    editor:command("FoilImport my task")
    editor:await(editor.text, "modeh(ripe(")
    editor:command("FoilLearn")
    editor:await(editor.text, "ripe(A) :- red(A).")
    editor:command("write | enew")
    local first = editor:lua([[return vim.fn.expand("#:.")]])

    editor:command("FoilImport my\\ task/")
    editor:await(editor.text, "modeh(ripe(")
    expect(not editor:text():find("foil:begin"), editor:text())
    expect(editor:file(first):find("foil:begin"), editor:file(first))
  end)

  test("a buffer with no name asks for one, and then learns", {}, function(editor)
    editor:append("red(a).  pos(ripe(a)).  neg(ripe(b)).")
    editor:command("setfiletype foil | FoilLearn")
    editor:await(editor.messages, ":write NAME.foil")
    editor:command("write ripe.foil | FoilLearn")
    editor:await(editor.text, "ripe(A) :- red(A).")
  end)
end

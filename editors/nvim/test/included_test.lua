-- Included files of another file type, and files that several problems share.

local facts = "soft(plum).\nbig(lime).\nred(plum).\nred(cherry)."

local function problem(path)
  local text = ":- modeh(ripe(+fruit)).\n:- modeb(red(+fruit)).\n:- include('%s').\npos(ripe(plum)).\nneg(ripe(lime))."
  return text:format(path)
end

local function rename(editor, old, new)
  editor:go_to(old)
  editor:lua("vim.lsp.buf.rename(...)", new)
end

local function expect_text(found, expected)
  assert(found == expected, "unexpected:\n" .. found)
end

return function(test)
  local files = { ["main.foil"] = problem("bk.pl"), ["bk.pl"] = facts }
  test("a rename follows the unsaved text of an included .pl file, or is refused", files, function(editor)
    editor:open("main.foil")
    editor:open("bk.pl")
    editor:command([[call append(0, ["% one", "% two"]) | buffer main.foil]])
    rename(editor, "red(", "crimson")
    editor:await(editor.text, "modeb(crimson(")
    editor:command("buffer bk.pl")
    local renamed = "% one\n% two\n" .. facts:gsub("red", "crimson")
    expect_text(editor:text(), renamed)

    editor:command("wall")
    editor:lua([[vim.lsp.buf_detach_client(0, vim.lsp.get_clients({ name = "foil" })[1].id)]])
    editor:command([[call append(0, "% three") | buffer main.foil]])
    rename(editor, "crimson(", "scarlet")
    editor:await(editor.messages, "bk.pl has changes that foil has not seen")
    assert(not editor:text():find("scarlet"), editor:text())
    editor:command("buffer bk.pl")
    expect_text(editor:text(), "% three\n" .. renamed)
  end)

  test("a changed buffer joins the problem that comes to include it", { ["notes.txt"] = facts }, function(editor)
    editor:command([[edit notes.txt | call append(0, "% one")]])
    editor:open("main.foil")
    editor:append(problem("notes.txt"))
    editor:command("buffer notes.txt")
    editor:see("Part of main.foil")
    rename(editor, "red(", "crimson")
    expect_text(editor:await(editor.text, "crimson"), "% one\n" .. facts:gsub("red", "crimson"))
  end)

  local shared = {
    ["one/data/raw/bk.pl"] = facts,
    ["one/main.foil"] = problem("data/raw/bk.pl"),
    ["two/other.foil"] = problem("../one/data/raw/bk.pl"),
  }
  test("a file far below its closed problems names them, and a rename reaches them all", shared, function(editor)
    editor:open("one/data/raw/bk.pl")
    editor:see("Part of ../../main.foil (and of 1 other problem)")
    rename(editor, "red(", "crimson")
    editor:await(editor.text, "crimson(plum)")
    editor:command("wall")
    for name, text in pairs(shared) do
      expect_text(editor:file(name), (text:gsub("red", "crimson")))
    end
  end)
end

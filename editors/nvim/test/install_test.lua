-- Finding the program, and the help.

local files = { ["broken.foil"] = "parent(ann, mary.\n", ["other.foil"] = "" }

return function(test)
  test("the program is found on PATH, under a folder with a space", files, function(editor)
    editor:open("broken.foil")
    editor:await(editor.diagnostics, ")")
    editor:command("checkhealth foil")
    local health = editor:await(editor.text, "The server is running")
    assert(health:find("my programs/foil", 1, true) and not health:find("ERROR"), health)
  end)

  test("a wrong path gives one useful message, and mending it starts the server", files, function(editor)
    editor:lua([[require("foil").setup({ path = "/no/such/foil" })]])
    editor:command("edit other.foil | edit broken.foil")
    local expected = 'foil: The option `path` is "/no/such/foil", but there is no such program. See :help foil-program'
    assert(editor:messages() == expected, editor:messages())

    editor:lua([[require("foil").setup({ path = "foil" })]])
    editor:open("broken.foil")
    editor:await(editor.diagnostics, ")")
  end)

  test("another program is not taken for foil", files, function(editor)
    editor:lua([[require("foil").setup({ path = "true" })]])
    editor:command("edit broken.foil")
    editor:await(editor.messages, "true is not the foil program")
  end)

  test("the help opens, knows every command and has current tags", {}, function(editor)
    editor:command("help foil")
    editor:see("write facts and examples")
    local commands = editor:lua([[return vim.fn.getcompletion("Foil", "command")]])
    assert(#commands > 0, "The plugin defines no command")
    for _, name in ipairs(commands) do
      editor:command("help :" .. name)
    end
    local shipped = editor:file("../plugin/doc/tags")
    editor:command("helptags ../plugin/doc")
    assert(editor:file("../plugin/doc/tags") == shipped, "Run :helptags editors/nvim/doc")
  end)
end

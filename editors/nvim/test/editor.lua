-- Real Neovim for tests: a child process with a clean profile and the plugin, driven by keys and read off its screen.

-- Only a failing test waits this long.
local patience = (tonumber(vim.env.FOIL_TEST_PATIENCE) or 180) * 1000

local Editor = {}
Editor.__index = Editor

Editor.plugin = vim.fs.normalize(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)) .. "/../..")
Editor.program = assert(vim.env.FOIL_PROGRAM, "Set FOIL_PROGRAM to the foil program.")

-- A question would wait for keys in the middle of a request, so tests answer it through `Editor:choose`.
local init = [[
  _G.messages = {}
  vim.notify = function(message) table.insert(messages, message) end
  vim.ui.select = function(items, opts, choose)
    _G.question = { labels = vim.tbl_map(opts.format_item or tostring, items), items = items, choose = choose }
  end
  vim.o.lines, vim.o.columns = 100, 200
  vim.opt.runtimepath:prepend(vim.env.FOIL_PLUGIN)
]]

--- Starts Neovim in a folder that holds `files`. The program is on PATH, under a folder with a space in its name.
function Editor.start(files)
  local home = vim.fn.tempname() .. " café"
  local self = setmetatable({ folder = home .. "/work" }, Editor)
  vim.fn.mkdir(self.folder, "p")
  vim.fn.mkdir(home .. "/my programs", "p")
  assert(vim.uv.fs_symlink(vim.fs.abspath(Editor.program), home .. "/my programs/foil"))
  -- A copy, so that a build in the repository does not take the place of the program under test.
  vim.system({ "cp", "-R", Editor.plugin, home .. "/plugin" }):wait()
  vim.fn.writefile(vim.split(init, "\n"), home .. "/init.lua")
  for name, text in pairs(files) do
    vim.fn.mkdir(vim.fs.dirname(self.folder .. "/" .. name), "p")
    vim.fn.writefile(vim.split(text, "\n"), self.folder .. "/" .. name, "b")
  end
  local command = { vim.v.progpath, "--embed", "--headless", "--clean", "-n", "-u", home .. "/init.lua" }
  self.job = vim.fn.jobstart(command, {
    rpc = true,
    cwd = self.folder,
    env = {
      PATH = home .. "/my programs:" .. vim.env.PATH,
      FOIL_PLUGIN = home .. "/plugin",
      XDG_STATE_HOME = home,
      XDG_CACHE_HOME = home,
    },
  })
  return self
end

function Editor:stop()
  vim.fn.jobstop(self.job)
end

function Editor:lua(code, ...)
  return vim.rpcrequest(self.job, "nvim_exec_lua", code, { ... })
end

function Editor:command(command)
  vim.rpcrequest(self.job, "nvim_command", command)
end

function Editor:keys(keys)
  vim.rpcrequest(self.job, "nvim_input", keys)
end

function Editor:text()
  return table.concat(self:lua("return vim.api.nvim_buf_get_lines(0, 0, -1, true)"), "\n")
end

function Editor:line()
  return self:lua("return vim.api.nvim_get_current_line()")
end

function Editor:file(name)
  return table.concat(vim.fn.readfile(self.folder .. "/" .. name), "\n")
end

function Editor:messages()
  return table.concat(self:lua("return messages"), "\n")
end

function Editor:diagnostics()
  return self:lua([[return vim.iter(vim.diagnostic.get(0)):map(function(d) return d.message end):join("\n")]])
end

function Editor:screen()
  return self:lua([[
    vim.cmd("redraw")
    local rows = {}
    for row = 1, vim.o.lines do
      local cells = {}
      for column = 1, vim.o.columns do cells[column] = vim.fn.screenstring(row, column) end
      rows[row] = table.concat(cells):gsub("%s+$", "")
    end
    return (table.concat(rows, "\n"):gsub("\n~", ""))
  ]])
end

--- Waits until the text that `read` returns contains `expected`, and returns that text.
function Editor:await(read, expected)
  local text
  local found = vim.wait(patience, function()
    text = read(self) or ""
    return text:find(expected, 1, true) ~= nil
  end, 200)
  assert(found, ("expected %q in:\n%s\nmessages:\n%s"):format(expected, text, self:messages()))
  return text
end

function Editor:see(expected)
  return self:await(self.screen, expected)
end

function Editor:open(name)
  self:command("edit " .. vim.fn.fnameescape(name))
  self:await(function()
    return self:lua("return tostring(#vim.lsp.get_clients({ bufnr = 0 }))")
  end, "1")
end

function Editor:append(text)
  self:lua("vim.api.nvim_buf_set_lines(0, -1, -1, true, vim.split(..., '\\n'))", text)
end

--- Puts the cursor on the first `text` in the buffer, once it is there.
function Editor:go_to(text)
  self:await(self.text, text)
  self:lua([[vim.fn.cursor(1, 1); vim.fn.search("\\V" .. vim.fn.escape(..., "\\"), "c")]], text)
end

function Editor:hover(expected)
  self:keys("K")
  return self:await(function()
    return self:lua([[
      local window = vim.b.lsp_floating_preview
      local open = window and vim.api.nvim_win_is_valid(window)
      return open and table.concat(vim.fn.getbufline(vim.fn.winbufnr(window), 1, "$"), "\n") or ""
    ]])
  end, expected)
end

--- Picks the first choice that contains `label` from the question that is being asked.
function Editor:choose(label)
  local labels = self:await(function()
    return self:lua("return question and table.concat(question.labels, '\\n') or ''")
  end, label)
  local _, earlier = labels:sub(1, (labels:find(label, 1, true))):gsub("\n", "")
  self:lua("local asked = question; question = nil; asked.choose(asked.items[...], ...)", earlier + 1)
end

function Editor:act(title)
  self:keys("gra")
  self:choose(title)
end

return Editor

-- Turns a table, a database or another system's problem into a new `.foil` file.

local server = require("foil.server")

local M = {}

---@param problem { uri: string, text: string }
local function create(problem)
  local path = vim.uri_to_fname(problem.uri)
  -- "x" refuses to replace a file.
  local file, reason = vim.uv.fs_open(path, "wx", tonumber("666", 8))
  if not file then
    return server.fail(reason or path)
  end
  assert(vim.uv.fs_write(file, problem.text))
  assert(vim.uv.fs_close(file))
  vim.cmd.edit(vim.fn.fnameescape(path))
end

---@param path string
function M.run(path)
  local client = server.ready()
  if not client then
    return
  end
  local uri = vim.uri_from_fname(vim.fs.normalize(vim.fs.abspath(path), { expand_env = false }))
  server.execute(client, "foil.importTargets", { uri = uri }, function(targets)
    if #targets == 0 then
      return server.execute(client, "foil.import", { uri = uri }, create)
    end
    vim.ui.select(targets, { prompt = "Which column should the rules predict?" }, function(target)
      if target then
        server.execute(client, "foil.import", { uri = uri, target = target }, create)
      end
    end)
  end)
end

return M

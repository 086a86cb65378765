-- Finds the foil program, and says why when there is none to run.

local M = {}

local repository = vim.fs.normalize(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)) .. "/../../../../..")

---@param name string
---@return string?
local function executable(name)
  local path = vim.fn.exepath(vim.fs.normalize(name))
  return path ~= "" and path or nil
end

---@return string? path
---@return string message The program's version, or what is wrong and what to do.
function M.find()
  local option = require("foil.options").current.path
  local path
  if option then
    path = executable(option)
    if not path then
      return nil, ('The option `path` is "%s", but there is no such program. See :help foil-program'):format(option)
    end
  else
    -- A build beside the plugin is of the same version, so it comes first.
    path = executable(repository .. "/target/release/foil") or executable("foil")
    if not path then
      return nil, "The foil program is not on PATH. See :help foil-program"
    end
  end
  local ran, result = pcall(function()
    return vim.system({ path, "--version" }):wait(30000)
  end)
  if not (ran and result.stdout and vim.startswith(result.stdout, "foil ")) then
    return nil, ("%s is not the foil program. See :help foil-program"):format(path)
  end
  return path, vim.trim(result.stdout)
end

return M

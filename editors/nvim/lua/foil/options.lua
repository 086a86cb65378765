---@class foil.Options
---@field path? string The foil program: a path, or a name on PATH.
---@field lenses? boolean Show coverage and actions above targets and rules.
---@field inlay_hints? boolean Show the examples that are left after each literal.
---@field progress? boolean Show the progress of learning.

local M = {}

---@type foil.Options
M.current = { lenses = true, inlay_hints = true, progress = true }

---@param opts? foil.Options
function M.set(opts)
  vim.validate("opts", opts, "table", true)
  M.current = vim.tbl_extend("force", M.current, opts or {})
end

return M

-- Stops an edit that the server worked out from other text than a buffer holds.
-- Neovim itself checks only the first file of an edit, and only one that the server has open.

local M = {}

---@param edit lsp.WorkspaceEdit
---@return string? message
---@return boolean? is_stale Whether the server is about to hear of the difference.
local function conflict_in(edit)
  for _, change in ipairs(edit.documentChanges or {}) do
    local document = change.textDocument
    local buffer = vim.uri_to_bufnr(document.uri)
    local name = vim.fs.basename(vim.uri_to_fname(document.uri))
    -- An edit without a version was worked out from the disk.
    if type(document.version) ~= "number" then
      if vim.bo[buffer].modified then
        return name .. " has changes that foil has not seen. Save it and try again.", false
      end
    elseif vim.lsp.util.buf_versions[buffer] > document.version then
      return name .. " changed meanwhile. Try again.", true
    end
  end
end

---@param message string
local function warn(message)
  require("foil.message").display(message, vim.log.levels.WARN)
end

---@type lsp.Handler
function M.rename(err, edit, context)
  local conflict = edit and conflict_in(edit)
  if conflict then
    return warn(conflict)
  end
  return vim.lsp.handlers["textDocument/rename"](err, edit, context)
end

---@type lsp.Handler
function M.apply_edit(err, params, context)
  local conflict, is_stale = conflict_in(params.edit)
  if not conflict then
    return vim.lsp.handlers["workspace/applyEdit"](err, params, context)
  end
  if not is_stale then
    warn(conflict)
  end
  return { applied = false }
end

return M

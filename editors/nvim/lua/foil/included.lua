-- Finds the buffers that a problem includes, whatever their file type, and the folders where problems may lie.

local M = {}

---@param buffer integer
---@return boolean
function M.is_file(buffer)
  local is_loaded = vim.api.nvim_buf_is_loaded(buffer)
  return is_loaded and vim.bo[buffer].buftype == "" and vim.api.nvim_buf_get_name(buffer) ~= ""
end

--- Whether it is worth starting the server to ask about this buffer.
---@param buffer integer
---@return boolean
function M.is_likely(buffer)
  local path = vim.api.nvim_buf_get_name(buffer)
  if not M.is_file(buffer) or not (vim.bo[buffer].filetype == "prolog" or vim.endswith(path, ".pl")) then
    return false
  end
  local function is_problem(name)
    return vim.endswith(name, ".foil")
  end
  return #vim.fs.find(is_problem, { path = vim.fs.dirname(path), upward = true }) > 0
end

--- Calls `attach` on those of `buffers` that a problem includes. One that the user has detached since stays so.
---@param client vim.lsp.Client
---@param buffers integer[]
---@param attach fun(client: vim.lsp.Client, buffer: integer)
function M.adopt(client, buffers, attach)
  local function is_candidate(buffer)
    return M.is_file(buffer)
      and not vim.lsp.buf_is_attached(buffer, client.id)
      and vim.b[buffer].foil_adopted_by ~= client.id
  end
  local uris = vim.tbl_map(vim.uri_from_bufnr, vim.tbl_filter(is_candidate, buffers))
  if #uris == 0 then
    return
  end
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request("foil/included", { uris = uris }, function(_, included)
    local paths = vim.tbl_map(vim.uri_to_fname, included or {})
    for _, buffer in ipairs(vim.tbl_filter(is_candidate, buffers)) do
      if vim.list_contains(paths, vim.api.nvim_buf_get_name(buffer)) then
        vim.b[buffer].foil_adopted_by = client.id
        attach(client, buffer)
      end
    end
  end)
end

---@type table<vim.lsp.Client, table<string, boolean>> The folders that each server has been told of.
local folders = setmetatable({}, { __mode = "k" })

--- Neovim has no workspace, so a file's repository stands for one, or else the current folder if the file is in it.
---@param client vim.lsp.Client
---@param buffer integer
function M.add_folder_of(client, buffer)
  local folder = vim.fs.root(buffer, ".git")
  if not folder and vim.fs.relpath(vim.fn.getcwd(), vim.api.nvim_buf_get_name(buffer)) then
    folder = vim.fn.getcwd()
  end
  folders[client] = folders[client] or {}
  if folder and not folders[client][folder] then
    folders[client][folder] = true
    local added = { { uri = vim.uri_from_fname(folder), name = folder } }
    client:notify("workspace/didChangeWorkspaceFolders", { event = { added = added, removed = {} } })
  end
end

return M

-- Neovim shows no server's progress by itself. This passes it on as a progress message,
-- which appears on the command line and in the default status line.

local M = {}

---@param event vim.api.keyset.create_autocmd.callback_args
local function show(event)
  local client = vim.lsp.get_client_by_id(event.data.client_id)
  if not (client and client.name == "foil" and require("foil.options").current.progress) then
    return
  end
  local progress = event.data.params.value
  local ended = progress.kind == "end"
  local title = progress.title or "foil"
  -- A message wider than the command line would stop the user's typing with a prompt.
  local room = math.max(vim.v.echospace - vim.fn.strdisplaywidth(title .. ": 100% "), 0)
  local message = vim.fn.printf(("%%.%dS"):format(room), progress.message or (ended and "done" or ""))
  vim.api.nvim_echo({ { message } }, false, {
    id = "foil." .. event.data.params.token,
    kind = "progress",
    source = "foil",
    title = title,
    percent = progress.percentage,
    status = ended and "success" or "running",
  })
end

function M.watch()
  local group = vim.api.nvim_create_augroup("foil.progress", {})
  vim.api.nvim_create_autocmd("LspProgress", { group = group, callback = show })
end

return M

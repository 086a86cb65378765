-- Shows messages that arrive while the user may be typing.

local M = {}

local reading_time = 5000

--- The last message's window.
local window = -1

---@param old integer
local function close(old)
  if vim.api.nvim_win_is_valid(old) then
    vim.api.nvim_win_close(old, true)
  end
end

--- A window in the corner, which closes at the first move after there has been time to read it.
---@param text string
local function float(text)
  close(window)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = "wipe"
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, "\n"))
  local own = vim.api.nvim_open_win(buffer, false, {
    relative = "laststatus",
    anchor = "SE",
    row = 0,
    col = vim.o.columns,
    width = math.min(vim.o.columns - 2, 78),
    height = 1,
    style = "minimal",
    border = "rounded",
    title = "foil",
  })
  window = own
  vim.wo[own].wrap, vim.wo[own].linebreak = true, true
  vim.api.nvim_win_set_height(own, vim.api.nvim_win_text_height(own, {}).all)
  vim.defer_fn(function()
    vim.api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI" }, {
      once = true,
      callback = function()
        close(own)
      end,
    })
  end, reading_time)
end

--- On the command line, a text of more than one line would raise a prompt that swallows the user's next key.
---@param message string
---@param level integer
function M.display(message, level)
  local text = "foil: " .. message
  if text:find("\n") or vim.fn.strdisplaywidth(text) > vim.v.echospace then
    float(message)
  else
    vim.notify(text, level)
  end
end

---@type lsp.Handler
function M.show(_, params)
  local levels = vim.log.levels
  M.display(params.message, ({ levels.ERROR, levels.WARN })[params.type] or levels.INFO)
end

return M

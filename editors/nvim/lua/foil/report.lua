-- Shows the server's report in a buffer whose lines lead to the source.

local M = {}

---@class foil.Link
---@field row integer The report's line, from zero.
---@field uri string
---@field line integer
---@field character integer

---@class foil.Report
---@field text string
---@field links foil.Link[]

---@param link foil.Link
---@param source_window integer
---@param encoding 'utf-8'|'utf-16'|'utf-32'
local function follow(link, source_window, encoding)
  if vim.api.nvim_win_is_valid(source_window) then
    vim.api.nvim_set_current_win(source_window)
  else
    vim.cmd("split")
  end
  local position = { line = link.line, character = link.character }
  vim.lsp.util.show_document({ uri = link.uri, range = { start = position, ["end"] = position } }, encoding)
end

---@param name string
---@return integer buffer
local function open(name)
  local buffer = vim.fn.bufadd(name)
  vim.bo[buffer].buftype = "nofile"
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].swapfile = false
  local window = vim.fn.win_findbuf(buffer)[1]
  if window then
    vim.api.nvim_set_current_win(window)
  else
    vim.api.nvim_open_win(buffer, true, { split = vim.o.columns >= 160 and "right" or "below" })
  end
  vim.bo[buffer].filetype = "foilreport"
  return buffer
end

---@param uri string The problem that the report is about.
---@param report foil.Report
---@param encoding 'utf-8'|'utf-16'|'utf-32'
function M.show(uri, report, encoding)
  local source_window = vim.fn.bufwinid(vim.uri_to_bufnr(uri))
  local buffer = open("foil-report://" .. vim.fn.fnamemodify(vim.uri_to_fname(uri), ":~:."))
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(report.text, "\n"))
  vim.bo[buffer].modifiable = false

  vim.keymap.set("n", "<CR>", function()
    local row = vim.fn.line(".") - 1
    for _, link in ipairs(report.links) do
      if link.row == row then
        return follow(link, source_window, encoding)
      end
    end
  end, { buffer = buffer, desc = "Go to this line's source" })
end

return M

-- Shows the server's report in a buffer whose lines lead to the source, and keeps it up to date.

local M = {}

---@class foil.Link
---@field row integer The report's line, from zero.
---@field uri string
---@field line integer
---@field character integer

---@class foil.Report
---@field text string
---@field links foil.Link[]
---@field outdated? boolean Whether the file changed while it was being made.

---@class foil.View
---@field client vim.lsp.Client
---@field subject { uri: string, target: string? } The argument of the command that asked for the report.
---@field links foil.Link[]
---@field pending? { request: integer? } The update that is waiting or under way.

--- An update waits this many milliseconds for typing to pause.
local pause = 300

---@type table<integer, foil.View> By buffer.
local views = {}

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
  vim.bo[buffer].undolevels = -1
  local window = vim.fn.win_findbuf(buffer)[1]
  if window then
    vim.api.nvim_set_current_win(window)
  else
    vim.api.nvim_open_win(buffer, true, { split = vim.o.columns >= 160 and "right" or "below" })
  end
  vim.bo[buffer].filetype = "foilreport"
  return buffer
end

---@param buffer integer
---@param report foil.Report
local function fill(buffer, report)
  views[buffer].links, views[buffer].pending = report.links, nil
  vim.b[buffer].foil_status = nil
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(report.text, "\n"))
  vim.bo[buffer].modifiable = false
end

---@param view foil.View
local function cancel_update(view)
  local request = view.pending and view.pending.request
  if request and view.client.requests[request] then
    view.client:cancel_request(request)
  end
  view.pending = nil
end

---@param buffer integer
local function update(buffer)
  local view, own = views[buffer], {}
  cancel_update(view)
  view.pending = own
  vim.b[buffer].foil_status = "Updating…"
  local function is_wanted()
    return views[buffer] == view and view.pending == own
  end
  local function receive(err, report)
    if is_wanted() then
      fill(buffer, report or { text = err and err.message or "The file is gone.", links = {} })
    end
  end
  vim.defer_fn(function()
    if is_wanted() then
      local params = { command = "foil.updateReport", arguments = { view.subject } }
      own.request = select(2, view.client:request("workspace/executeCommand", params, receive, buffer))
    end
  end, pause)
end

---@param client vim.lsp.Client
---@param changed string[] The URIs of every file of the problems that have changed.
function M.update(client, changed)
  local paths = vim.tbl_map(vim.uri_to_fname, changed)
  for buffer, view in pairs(views) do
    if vim.list_contains(paths, vim.uri_to_fname(view.subject.uri)) then
      view.client = client
      update(buffer)
    end
  end
end

---@param client vim.lsp.Client
---@param subject { uri: string, target: string? }
---@param report foil.Report
function M.show(client, subject, report)
  local source_window = vim.fn.bufwinid(vim.uri_to_bufnr(subject.uri))
  local buffer = open("foil-report://" .. vim.fn.fnamemodify(vim.uri_to_fname(subject.uri), ":~:."))
  local view = { client = client, subject = subject, links = {} }
  views[buffer] = view
  fill(buffer, report)
  if report.outdated then
    update(buffer)
  end

  vim.api.nvim_create_autocmd("BufUnload", {
    buffer = buffer,
    callback = function()
      cancel_update(view)
      views[buffer] = nil
    end,
  })
  vim.keymap.set("n", "<CR>", function()
    -- Until the update comes, a link would lead to an old line.
    if view.pending then
      return vim.notify("foil: The report is being updated.")
    end
    local row = vim.fn.line(".") - 1
    for _, link in ipairs(view.links) do
      if link.row == row then
        return follow(link, source_window, client.offset_encoding)
      end
    end
  end, { buffer = buffer, desc = "Go to this line's source" })
end

return M

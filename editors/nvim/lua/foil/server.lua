-- Starts the language server and sends it commands.

local included = require("foil.included")
local options = require("foil.options")

local M = {}

---@param message string
function M.fail(message)
  vim.notify("foil: " .. message, vim.log.levels.ERROR)
end

--- Calls back with the result, or shows the server's reason for refusing.
---@param client vim.lsp.Client
---@param command string
---@param argument any
---@param on_result fun(result: any)
function M.execute(client, command, argument, on_result)
  client:request("workspace/executeCommand", { command = command, arguments = { argument } }, function(err, result)
    if err then
      M.fail(err.message)
    else
      on_result(result)
    end
  end)
end

--- How to show the results of the commands that need a view.
---@type table<string, fun(result: any, client: vim.lsp.Client, argument: any)>
local views = {
  ["foil.showLocations"] = function(list, client)
    local items = vim.lsp.util.locations_to_items(list.locations, client.offset_encoding)
    vim.fn.setqflist({}, " ", { title = "foil", items = items })
    vim.cmd("botright copen")
  end,
  ["foil.report"] = function(report, client, argument)
    require("foil.report").show(client, argument, report)
  end,
}

---@param client vim.lsp.Client
---@param command string
---@param argument any
local function execute_and_show(client, command, argument)
  M.execute(client, command, argument, function(result)
    if result and views[command] then
      views[command](result, client, argument)
    end
  end)
end

---@param client vim.lsp.Client
---@param buffer integer
local function attach(client, buffer)
  vim.lsp.buf_attach_client(buffer, client.id)
  vim.lsp.codelens.enable(options.current.lenses, { bufnr = buffer })
  vim.lsp.inlay_hint.enable(options.current.inlay_hints, { bufnr = buffer })
end

--- The files of the problems that changed last.
local last_files = {}

---@type lsp.Handler
local function on_problems_changed(_, params, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  if not client then
    return
  end
  require("foil.report").update(client, params.files)
  -- Most changes leave the includes as they were.
  if not vim.deep_equal(params.files, last_files) then
    last_files = params.files
    included.adopt(client, vim.api.nvim_list_bufs(), attach)
  end
end

--- Takes up the buffers that were loaded before the server started.
---@param client vim.lsp.Client
local function adopt_all(client)
  last_files = {}
  for _, buffer in ipairs(vim.tbl_filter(included.is_likely, vim.api.nvim_list_bufs())) do
    included.add_folder_of(client, buffer)
  end
  included.adopt(client, vim.api.nvim_list_bufs(), attach)
end

---@param path string
---@return vim.lsp.ClientConfig
local function config(path)
  -- Neovim would drop the result of a lens or a code action.
  local commands = vim.tbl_map(function()
    return function(command, context)
      execute_and_show(assert(vim.lsp.get_client_by_id(context.client_id)), command.command, command.arguments[1])
    end
  end, views)
  -- Whatever the user gave to `vim.lsp.config("foil", …)` or to "*" applies too.
  vim.lsp.config("foil", {
    cmd = { path, "lsp" },
    commands = commands,
    -- A request sends only its own buffer's waiting changes, but its answer rests on the included ones too.
    flags = { debounce_text_changes = 0 },
    capabilities = { experimental = { foil = true } },
    handlers = {
      ["window/showMessage"] = require("foil.message").show,
      ["textDocument/rename"] = require("foil.guard").rename,
      ["workspace/applyEdit"] = require("foil.guard").apply_edit,
      ["foil/problemsChanged"] = on_problems_changed,
    },
  })
  local merged = vim.deepcopy(assert(vim.lsp.config.foil, "it has just been set"))
  merged.on_init = vim.iter({ adopt_all, merged.on_init }):flatten():totable()
  merged.on_attach = vim.iter({ included.add_folder_of, merged.on_attach }):flatten():totable()
  return merged
end

--- One server holds every buffer, so that an unsaved include counts wherever it lies.
---@return vim.lsp.Client? client
---@return string? problem
local function shared_client()
  for _, client in ipairs(vim.lsp.get_clients({ name = "foil", _uninitialized = true })) do
    if not client:is_stopped() then
      return client
    end
  end
  local path, message = require("foil.program").find()
  local id = path and vim.lsp.start(config(path), { attach = false })
  if not id then
    return nil, message
  end
  require("foil.progress").watch()
  return vim.lsp.get_client_by_id(id)
end

--- Neovim cannot apply a server's edits to a buffer with no name.
---@param buffer integer
---@return boolean
local function is_problem(buffer)
  return vim.bo[buffer].filetype == "foil" and included.is_file(buffer)
end

---@param buffer integer
function M.start(buffer)
  if not is_problem(buffer) then
    return
  end
  local client, problem = shared_client()
  if client then
    attach(client, buffer)
  else
    vim.notify_once("foil: " .. problem, vim.log.levels.ERROR)
  end
end

--- Attaches a buffer that has just been read, if a problem includes it.
---@param buffer integer
function M.adopt(buffer)
  if not included.is_file(buffer) then
    return
  end
  vim.b[buffer].foil_adopted_by = nil
  local client = vim.lsp.get_clients({ name = "foil" })[1]
  if client then
    included.adopt(client, { buffer }, attach)
  elseif included.is_likely(buffer) then
    shared_client()
  end
end

--- The server, once it takes requests. When there is none, the user has been told why.
---@return vim.lsp.Client?
function M.ready()
  local client, problem = shared_client()
  if client and vim.wait(30000, function()
    return client.initialized == true
  end) then
    return client
  end
  M.fail(problem or "The server did not start. See :checkhealth vim.lsp")
end

--- Runs one of the server's commands on the current buffer.
---@param command string
---@param target? string
function M.run(command, target)
  if not is_problem(0) and #vim.lsp.get_clients({ name = "foil", bufnr = 0 }) == 0 then
    return M.fail("Open a .foil file first, or name this buffer with :write NAME.foil")
  end
  local client = M.ready()
  if not client then
    return
  end
  if not vim.lsp.buf_is_attached(0, client.id) then
    attach(client, vim.api.nvim_get_current_buf())
  end
  execute_and_show(client, command, { uri = vim.uri_from_bufnr(0), target = target })
end

return M

vim.wo[0][0].wrap = false
vim.wo[0][0].cursorline = true
vim.keymap.set("n", "q", "<Cmd>quit<CR>", { buffer = true, desc = "Close the report" })
vim.wo[0][0].winbar = "Enter: go to the source   /: search   q: close   %{get(b:, 'foil_status', '')}"

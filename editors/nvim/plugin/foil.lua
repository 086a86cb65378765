require("foil").setup()

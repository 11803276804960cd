coins = { $coins ->
    [one] You have one coin
   *[other] You have { $coins } coins
}
find = Find a coin
language = Language

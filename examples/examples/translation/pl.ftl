coins = { $coins ->
    [one] Masz jedną monetę
    [few] Masz { $coins } monety
   *[many] Masz { $coins } monet
}
find = Znajdź monetę
language = Język

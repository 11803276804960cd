coins = { $coins ->
    [zero] ليست لديك عملات
    [one] لديك عملة واحدة
    [two] لديك عملتان
    [few] لديك { $coins } عملات
   *[other] لديك { $coins } عملة
}
find = ابحث عن عملة
language = اللغة

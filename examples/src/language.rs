//! The crypt's second language. The other games are in English only.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

const KEY: &str = "language";

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Language {
    #[default]
    English,
    Japanese,
}

impl Language {
    pub(crate) const ALL: [Self; 2] = [Self::English, Self::Japanese];

    /// It is keyed data, so it outlasts the program, and loading a save does not change it.
    pub(crate) fn chosen(cx: &Cx) -> Self {
        cx.saves.data(KEY).unwrap_or_default()
    }

    pub(crate) fn choose(self, cx: &mut Cx) {
        cx.saves.set_data(KEY, &self);
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Japanese => "日本語",
        }
    }
}

/// An English text in the chosen language, while the crypt is being played.
pub(crate) fn translate<'a>(cx: &Cx, english: &'a str) -> &'a str {
    let in_crypt = cx.stack.scenes().first().is_some_and(|it| it.name.starts_with("crypt"));
    // An online match is the same on every machine, so it cannot follow one player's choice.
    if !in_crypt || cx.online.is_in_match() || Language::chosen(cx) == Language::English {
        return english;
    }
    JAPANESE.iter().find(|it| it.0 == english).map_or(english, |it| it.1)
}

/// The font in the crypt's assets has the kana, and of the kanji only those that are used here.
#[rustfmt::skip]
const JAPANESE: &[(&str, &str)] = &[
    ("The Hall", "大広間"),
    ("The Cistern", "地下水槽"),
    ("The Tomb", "王の墓"),
    ("Sword", "剣"),
    ("Sword: talk", "剣：話す"),
    ("{fire} talk", "{fire} 話す"),
    ("{left} {up} {down} {right} walk   ·   {fire} sword   ·   {bag} bag",
     "{left} {up} {down} {right} 歩く   ·   {fire} 剣   ·   {bag} かばん"),
    ("{fire} second player", "{fire} 二人目が参加"),
    ("It is locked. A skeleton has the key", "鍵がかかっている。鍵は骸骨が持っている"),
    ("It will not move. Ask the ghost", "びくともしない。幽霊に聞いてみよう"),
    ("The sexton's ghost", "墓守の幽霊"),
    ("A lantern! Nobody has come down in a hundred years. What shall I call you?",
     "灯りだ！百年のあいだ、だれも降りてこなかった。名は何という？"),
    ("[b][$name][/b], the Hollow King took the [color=#ffa552]Ember[/color] that kept us warm. Will you bring it back?",
     "[b][$name][/b]よ、わしらを温めていた[color=#ffa552]火種[/color]を、うつろの王が奪ったのだ。取り戻してくれるか？"),
    ("Bones that will not lie still. One of them carries the key [$key] of the tomb.",
     "眠らぬ骨どもだ。そのうちの一体が、墓の鍵[$key]を持っておる。"),
    ("Take this [$potion]. Open your bag and drink it when your hearts run low.",
     "これ[$potion]を持っていけ。ハートが減ったら、かばんを開けて飲むのだ。"),
    ("Then the gate is open. Keep your light close, [b][$name][/b].",
     "では門を開けよう。灯りを手放すな、[b][$name][/b]。"),
    ("Your name", "名前"),
    ("That is my name", "これに決める"),
    ("I will", "引き受ける"),
    ("What waits below?", "奥には何が？"),
    ("I could use some help", "助けがほしい"),
    ("Not yet", "まだ待って"),
    ("Farewell", "行ってきます"),
    ("Bag", "かばん"),
    ("Rewind", "もどす"),
    ("Drink a potion", "薬を飲む"),
    ("An old coin", "古い金貨"),
    ("Somebody's bone", "だれかの骨"),
    ("A potion: three hearts", "薬：ハート三つ"),
    ("The key of the tomb", "墓の鍵"),
    ("A cold blue gem", "冷たい青い宝石"),
    ("The Ember", "火種"),
    ("Paused", "一時停止"),
    ("Resume", "再開"),
    ("Save", "セーブ"),
    ("Load", "ロード"),
    ("Saved", "セーブしました"),
    ("Loaded", "ロードしました"),
    ("Autosave", "オートセーブ"),
    ("Slot 1", "スロット 1"),
    ("Slot 2", "スロット 2"),
    ("Slot 3", "スロット 3"),
    ("Empty", "空き"),
    ("Back", "戻る"),
    ("Language", "言語"),
    ("Quit to title", "タイトルへ"),
    ("Pause", "停止"),
    ("Controls", "操作"),
    ("CONTROLS", "操作"),
    ("Player", "プレイヤー"),
    ("Left", "左"),
    ("Right", "右"),
    ("Up", "上"),
    ("Down", "下"),
    ("Fire", "攻撃"),
    ("Reset", "元に戻す"),
    ("Choose an action to change", "変える操作を選んでください"),
    ("Press a key or a gamepad's button for {action}, or Escape to cancel",
     "{action}に使うキーかボタンを押してください（Escape で中止）"),
    ("The button for {action} is also player {player}'s {other}",
     "{action}のボタンは、プレイヤー{player}の{other}と同じです"),
    ("The lantern has gone out", "灯りが消えた"),
    ("Try again", "やり直す"),
    ("[b][$name][/b] brought the Ember home, and the dead sleep warm.",
     "[b][$name][/b]は火種を持ち帰り、死者たちは温かく眠った。"),
    ("Score", "得点"),
];

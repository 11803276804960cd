//! One menu in three languages, translated with Fluent. Arabic reads from right to left.

use std::sync::LazyLock;

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

/// Each language's own name, its code and its messages.
const LANGUAGES: [(&str, &str, &str); 3] = [
    ("English", "en", include_str!("translation/en.ftl")),
    ("Polski", "pl", include_str!("translation/pl.ftl")),
    ("العربية", "ar", include_str!("translation/ar.ftl")),
];

static BUNDLES: LazyLock<[FluentBundle<FluentResource>; 3]> = LazyLock::new(|| {
    LANGUAGES.map(|(_, code, messages)| {
        let mut bundle = FluentBundle::new_concurrent(vec![code.parse().expect("a language code")]);
        let resource = FluentResource::try_new(messages.into()).expect("valid Fluent");
        bundle.add_resource(resource).expect("no message twice");
        bundle
    })
});

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Purse {
    language: usize,
    coins: u32,
}

impl Purse {
    /// A message that is missing shows as its id.
    fn translate(&self, id: &str) -> String {
        let (bundle, values) =
            (&BUNDLES[self.language], FluentArgs::from_iter([("coins", self.coins)]));
        let pattern = bundle.get_message(id).and_then(|message| message.value());
        pattern.map_or(id.into(), |it| {
            bundle.format_pattern(it, Some(&values), &mut Vec::new()).into()
        })
    }
}

impl Scene for Purse {
    const NAME: &str = "purse";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            view.text(self.translate("coins")).size(28.0);
            // With ids, the focus stays where it is while every label changes.
            view.button(self.translate("find"), |purse, _| purse.coins += 1).id("find");
            let (label, names) = (self.translate("language"), LANGUAGES.map(|it| it.0));
            view.choice(label, names, self.language, |purse, _, to| purse.language = to)
                .id("language");
        });
    }
}

fn main() -> std::process::ExitCode {
    Game::new("translation").standard_flags().run(Purse::default())
}

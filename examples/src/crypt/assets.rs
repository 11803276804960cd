//! The crypt's files and colours.

use greenroom::{MapFile, Shader, YSort, prelude::*};

use crate::assets::embed;

pub(super) const WORLD: &str = "crypt/crypt.world";
pub(super) const HEROES: [&str; 2] = ["crypt/first.aseprite", "crypt/second.aseprite"];
pub(super) const SKELETON: &str = "crypt/skeleton.aseprite";
pub(super) const KING: &str = "crypt/king.aseprite";
pub(super) const GHOST: &str = "crypt/ghost.aseprite";
pub(super) const PROPS: &str = "crypt/props.aseprite";
pub(super) const FURNITURE: &str = "crypt/furniture.aseprite";
pub(super) const GATE: &str = "crypt/gate.aseprite";
pub(super) const WATER: &str = "crypt/water.wgsl";
pub(super) const DISSOLVE: &str = "crypt/dissolve.wgsl";
pub(super) const VEIL: &str = "crypt/veil.wgsl";
pub(super) const MUSIC: &str = "crypt/music.ogg";
const JAPANESE_FONT: &str = "crypt/mplus-subset.otf";

pub(super) const GLOOM: Color = Color::hex(0x302e54);
pub(super) const FLAME: Color = Color::hex(0xffa552);
pub(super) const SPIRIT: Color = Color::hex(0x7fd4ff);
pub(super) const BLOOD: Color = Color::hex(0xff4a5e);
pub(super) const BONE: Color = Color::hex(0xfff3dc);
pub(super) const INK: Color = Color::hex(0x171225);

pub(super) fn preload_all(mut game: Game) -> Game {
    macro_rules! files {
        ($($name:literal)*) => { $(game = embed!(game, concat!("crypt/", $name));)* };
    }
    files!("crypt.world" "hall.tmx" "cistern.tmx" "tomb.tmx" "tiles.tsx" "tiles.png");
    files!("first.aseprite" "second.aseprite" "skeleton.aseprite" "king.aseprite" "ghost.aseprite");
    files!("props.aseprite" "furniture.aseprite" "gate.aseprite" "mplus-subset.otf" "music.ogg");
    files!("water.wgsl" "dissolve.wgsl" "veil.wgsl");
    let textures = HEROES.into_iter().chain([SKELETON, KING, GHOST, PROPS, FURNITURE, GATE]);
    let game = textures.fold(game, Game::preload::<Texture>);
    let game = [WATER, DISSOLVE, VEIL].into_iter().fold(game, Game::preload::<Shader>);
    game.preload::<MapFile>(WORLD).preload::<Sound>(MUSIC).fallback_font(JAPANESE_FONT)
}

/// A sprite whose feet are at its entity's position.
pub(super) fn standing(cx: &mut Cx, entity: Entity, path: &str, tag: &str) {
    let sprite = Sprite::new(cx.assets.texture(path));
    cx.world.insert_all(entity, (sprite, Animation::tag(tag), Pivot(vec2(0.5, 0.88)), YSort(0.0)));
}

/// The first frame of one of the props' tags, for a menu.
pub(super) fn icon<S: Scene>(cx: &Cx, view: &mut View<S>, tag: &str) -> Sprite {
    let props = view.texture(PROPS);
    let tags = cx.assets.sheet(&props).map_or(&[][..], |sheet| &sheet.tags);
    let frame = tags.iter().find(|it| it.name == tag).map_or(0, |it| it.first);
    Sprite::new(props).cell(frame).size(48.0, 48.0)
}

use std::sync::Arc;

use greenroom_protocol::Ticks;
use serde::{Deserialize, Serialize};

use super::sheet_clip::SheetClip;
use crate::assets::{AssetState, Assets, Handle, Texture};

/// The most cells in one animation. The limit keeps a mistaken range from filling the memory.
const MAX_CELLS: usize = 65_536;

/// Shows cells of the entity's `Sprite` in turn, on the entity's clock.
///
/// ```
#[doc = in_a_hook!()]
/// let sprite = Sprite::new(cx.assets.texture("platformer/sprites.png")).sheet(16.0, 16.0);
/// let hero = cx.world.spawn((Transform::at(80.0, 40.0), sprite, Animation::new(0..4, 12.0)));
///
/// // When the hero jumps:
/// cx.animate(hero, Animation::new([4, 5], 8.0).once());
/// assert_eq!(cx.world.get::<Animation>(hero).unwrap().cell(), 4);
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    cells: Arc<[u32]>,
    /// For a clip from a sheet, its speed as a factor.
    per_second: f32,
    loops: bool,
    /// An index into `cells`. It equals their length once the animation has ended.
    #[serde(rename = "at")]
    index: usize,
    #[serde(rename = "shown")]
    time_in_cell: Ticks,
    /// The fraction of a tick that rounding lost, which the next advance adds back.
    carry: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sheet_clip: Option<Box<SheetClip>>,
    /// Whether a [`FrameReached`] has been emitted for its first cell.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_announced: bool,
}

/// Emitted on an entity for each cell that its [`Animation`] comes to, even one that it skips.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Hero>().on(|_, cx, _, reached: &FrameReached| {
///         // The frames in which a foot comes down.
///         if matches!(reached.frame, 1 | 3) {
///             cx.audio.beep(110.0, 0.03);
///         }
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     let sprite = Sprite::new(cx.assets.texture("platformer/sprites.png")).sheet(16.0, 16.0);
///     cx.world.spawn((Hero, Transform::at(80.0, 40.0), sprite, Animation::new(0..4, 12.0)));
/// }
/// # }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FrameReached {
    /// The cell of the sheet, or Aseprite's frame. Both count from 0.
    pub frame: u32,
}

/// Emitted on an entity when an [`Animation`] that plays once has shown its last cell in full.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on_entity(|_, cx, puff, _: &AnimationEnded| cx.world.destroy(puff));
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     let sprite = Sprite::new(cx.assets.texture("platformer/sprites.png")).sheet(16.0, 16.0);
///     cx.world.spawn((Transform::at(80.0, 40.0), sprite, Animation::new(0..4, 12.0).once()));
/// }
/// # }
/// # assert!(game.drawn().is_empty());
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationEnded;

impl Animation {
    /// A loop through a range or a list of cells: `Animation::new(4..8, 12.0)`.
    pub fn new(cells: impl IntoIterator<Item = u32>, per_second: f32) -> Self {
        let cells = cells.into_iter().take(MAX_CELLS + 1).collect();
        Self {
            cells,
            per_second,
            loops: true,
            index: 0,
            time_in_cell: Ticks::ZERO,
            carry: 0.0,
            sheet_clip: None,
            is_announced: false,
        }
    }

    /// A tag of the sprite's Aseprite file, with its direction, its repeats and each frame's time.
    pub fn tag(name: &str) -> Self {
        let clip = SheetClip { tag: Some(name.into()), ..SheetClip::default() };
        Self { sheet_clip: Some(Box::new(clip)), ..Self::new([], 1.0) }
    }

    /// A loop through every frame of the sprite's Aseprite file.
    pub fn all_frames() -> Self {
        Self { sheet_clip: Some(Box::default()), ..Self::new([], 1.0) }
    }

    /// Plays this many times as fast.
    pub fn speed(self, factor: f32) -> Self {
        Self { per_second: self.per_second * factor, ..self }
    }

    /// Plays once, emits [`AnimationEnded`], and stays on its last cell.
    pub fn once(self) -> Self {
        Self { loops: false, ..self }
    }

    /// Switches to another clip. If it differs only in its rate, or not at all, this one goes on
    /// from where it is, so it can be called in every frame.
    pub fn play(&mut self, clip: Self) {
        let is_same = match (&self.sheet_clip, &clip.sheet_clip) {
            (Some(old), Some(new)) => old.tag == new.tag,
            (old, new) => old == new && self.cells == clip.cells,
        };
        if is_same && self.loops == clip.loops {
            self.per_second = clip.per_second;
        } else {
            *self = clip;
        }
    }

    /// Goes back to its first cell.
    pub fn restart(&mut self) {
        (self.index, self.time_in_cell, self.carry) = (0, Ticks::ZERO, 0.0);
        self.is_announced = false;
    }

    /// The cell of the sheet that it shows.
    pub fn cell(&self) -> u32 {
        self.cells.get(self.index).or(self.cells.last()).copied().unwrap_or_default()
    }

    /// Whether it played once, and is over.
    pub fn has_ended(&self) -> bool {
        !self.repeats_for_ever() && !self.awaits_sheet() && self.index >= self.cells.len()
    }

    fn repeats_for_ever(&self) -> bool {
        self.loops && self.sheet_clip.as_ref().is_none_or(|clip| !clip.ends)
    }

    fn awaits_sheet(&self) -> bool {
        self.sheet_clip.as_ref().is_some_and(|clip| clip.texture.is_none())
    }

    /// Whether it plays from a sheet, and has not read this one.
    pub(crate) fn needs_sheet(&self, texture: &Texture) -> bool {
        self.sheet_clip.as_ref().is_some_and(|clip| clip.texture.as_ref() != Some(texture))
    }

    /// Whether it plays from a sheet, and has read this one.
    pub(crate) fn has_read_sheet(&self, texture: &Texture) -> bool {
        self.sheet_clip.is_some() && !self.needs_sheet(texture)
    }

    /// Takes its frames from the texture, if that has loaded. An error continues a sentence that
    /// starts with the entity's name.
    pub(crate) fn read_sheet(&mut self, texture: &Texture, assets: &Assets) -> Result<(), String> {
        let is_ready = assets.state(texture) == AssetState::Ready;
        let stays_ended = self.has_ended() && self.has_read_sheet(texture);
        let Some(clip) = self.sheet_clip.as_mut().filter(|_| is_ready) else { return Ok(()) };
        let sheet = assets.sheet(texture).ok_or_else(|| {
            format!(
                "plays a clip from \"{}\", which is a plain image. Use `Animation::new`.",
                texture.path()
            )
        })?;
        self.cells = clip.read((texture, sheet), self.loops, MAX_CELLS + 1)?;
        if stays_ended {
            self.index = self.cells.len();
        } else if self.index > self.cells.len() {
            self.restart();
        }
        Ok(())
    }

    /// Lets time pass, and returns whether the animation has just ended. `reached` gets the cells that
    /// it comes to, for one round at most. An error continues a sentence that starts with the
    /// entity's name.
    pub(crate) fn advance(
        &mut self,
        real: Ticks,
        scale: f32,
        reached: Option<&mut Vec<u32>>,
    ) -> Result<bool, String> {
        let (count, rate) = (self.cells.len(), self.per_second);
        if self.awaits_sheet() {
            return Ok(false);
        } else if !(1..=MAX_CELLS).contains(&count) {
            let remedy = format!("Give it from 1 to {MAX_CELLS}.");
            return Err(format!("has an animation with no cells, or too many. {remedy}"));
        } else if !(rate.is_finite() && rate >= 0.0) {
            let remedy = "Give a finite number that is 0 or more.";
            return Err(format!("has an animation of {rate} cells a second. {remedy}"));
        } else if self.has_ended() || rate == 0.0 {
            return Ok(false);
        }
        // The clamp makes a change to a faster rate end the present cell without skipping any
        // others.
        let time = Ticks(self.time_in_cell.0.clamp(0, self.ticks_in(self.index)))
            + real.scaled(scale, &mut self.carry);
        let (cells_passed, time_left) = self.pass(time.0);
        if let Some(reached) = reached {
            let first = self.index + usize::from(std::mem::replace(&mut self.is_announced, true));
            let indices = (first..=self.index.saturating_add(cells_passed)).take(count + 1);
            let shown = indices.filter(|&index| self.repeats_for_ever() || index < count);
            reached.extend(shown.map(|index| self.cells[index % count]));
        }
        let index = self.index.saturating_add(cells_passed);
        self.index = if self.repeats_for_ever() { index % count } else { index.min(count) };
        self.time_in_cell = Ticks(time_left);
        Ok(self.has_ended())
    }

    fn ticks_in(&self, index: usize) -> i64 {
        let times = self.sheet_clip.as_ref().map(|clip| &clip.milliseconds);
        let own = times.and_then(|it| it.get(index % it.len().max(1)));
        let seconds = own.map_or(1.0, |&milliseconds| f64::from(milliseconds) / 1000.0);
        Ticks::from_secs(seconds / f64::from(self.per_second)).0.max(1)
    }

    /// How many cells end within this many ticks of the present one's start, and the ticks left over.
    fn pass(&self, mut ticks: i64) -> (usize, i64) {
        let (count, mut passed) = (self.cells.len(), 0);
        if self.sheet_clip.is_none() {
            let each = self.ticks_in(0);
            return (usize::try_from(ticks / each).unwrap_or(usize::MAX), ticks % each);
        }
        let whole_time = ticks;
        while ticks >= self.ticks_in(self.index + passed) {
            ticks -= self.ticks_in(self.index + passed);
            passed += 1;
            if passed == count {
                // Further whole rounds change nothing.
                ticks %= whole_time - ticks;
            }
        }
        (passed, ticks)
    }
}

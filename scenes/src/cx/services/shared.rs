use std::{
    any::{Any, TypeId},
    panic::Location,
};

use greenroom_protocol::{Data, Request, SharedUpdate, value};

use crate::outbox::RuntimeAccess;

/// State that outlives scenes, such as an inventory: one value for each type given to `Game::shared`.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Shop;
/// # impl Scene for Shop { const NAME: &str = "shop"; }
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Gold(u32);
///
/// let mut game = Game::new("shop").shared(Gold(10)).headless(Shop).await?;
/// game.with(|_: &mut Shop, cx| cx.shared.update(|gold: &mut Gold| gold.0 -= 3)).await?;
/// game.step(1).await?;
/// assert_eq!(game.with(|_: &mut Shop, cx| cx.shared.get::<Gold>().unwrap().0).await?, 7);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Shared {
    pub(crate) runtime: RuntimeAccess,
}

impl Shared {
    /// The value as it was at the start of the frame, or None if the game has none of this type.
    pub fn get<T: Data + Clone>(&self) -> Option<&T> {
        let value: &dyn Any = &**self.runtime.facts().shared.get(&TypeId::of::<T>())?;
        value.downcast_ref()
    }

    /// Changes the value at the end of the frame. Updates apply in stack order, so none is lost.
    #[track_caller]
    pub fn update<T: Data + Clone>(&mut self, f: impl FnOnce(&mut T) + Send + 'static) {
        let update = SharedUpdate {
            kind: TypeId::of::<T>(),
            name: value::name_of::<T>,
            apply: Box::new(|value| {
                (&mut **value as &mut dyn Any).downcast_mut().map(f);
                Ok(())
            }),
        };
        self.runtime.outbox.request(Request::Shared(update, Location::caller()));
    }

    pub(crate) fn new(runtime: RuntimeAccess) -> Self {
        Self { runtime }
    }
}

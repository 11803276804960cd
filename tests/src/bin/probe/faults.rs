//! A game for testing faults. Keys make one scene fail in various ways, while another scene saves
//! on S and as the game ends.

use std::{io, path::Path, thread::sleep, time::Duration};

use greenroom::{FolderStorage, Storage, prelude::*};
use serde::{Deserialize, Serialize};
use tracing::{Subscriber, span};
use tracing_subscriber::{Layer, layer::Context, prelude::*};

/// `PROBE_MISHAPS` holds the number of seconds after which a stalled scene is removed.
pub(crate) fn game() -> Game {
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(RenderPanicLayer))
        .unwrap();
    let remove = std::env::var("PROBE_MISHAPS").unwrap().parse().unwrap();
    let game = Game::new("probe").scene::<Bystander>().scene::<Victim>().stall_limits(0.25, remove);
    game.storage(SlowDisk(FolderStorage::new("saves"))).standard_flags()
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Bystander;

impl Scene for Bystander {
    const NAME: &str = "bystander";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::S, |_, cx| cx.saves.save("pending"));
        wire.on(|_, cx, _: &Quitting| cx.saves.set_data("last", &true));
        wire.on(|_, _, fault: &Fault| println!("fault-{:?} {fault}", fault.kind));
        wire.on(|_, _, it: &SceneRestarted| println!("restarted {}", it.name));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.stack.launch(Victim);
    }
}

#[derive(Serialize, Deserialize)]
struct Victim;

impl Scene for Victim {
    const NAME: &str = "victim";
    const ON_PANIC: OnPanic = OnPanic::RESTART;

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::P, |_, _| -> () { panic!("it broke") });
        wire.on_press(Key::E, |_, cx| cx.stack.push(Stillborn));
        wire.on_press(Key::F, |_, cx| (0..20_000).for_each(|_| cx.stack.send(Bystander::NAME, ())));
        wire.on_press(Key::N, |_, cx| {
            cx.world.spawn((Transform::at(f32::NAN, 0.0), Body::dynamic(), Collider::circle(1.0)))
        });
        wire.on_press(Key::H, |_, _| {
            println!("stuck true");
            while std::fs::remove_file("release").is_err() {
                sleep(Duration::from_millis(10));
            }
        });
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.shape(Transform::at(480.0, 270.0), Shape::rect(200.0, 200.0).color(Color::GOLD));
    }
}

#[derive(Serialize, Deserialize)]
struct Stillborn;

impl Scene for Stillborn {
    const NAME: &str = "stillborn";

    fn enter(&mut self, _: &mut Cx) {
        panic!("it never began");
    }
}

/// A storage whose writes block while the file `hold-the-disk` exists, so that a test can end the
/// game while a save is pending.
struct SlowDisk(FolderStorage);

impl Storage for SlowDisk {
    fn load(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.0.load(key)
    }

    fn save(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        println!("writing {key}");
        while Path::new("hold-the-disk").exists() {
            sleep(Duration::from_millis(10));
        }
        self.0.save(key, bytes)
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        self.0.delete(key)
    }

    fn list(&self) -> io::Result<Vec<String>> {
        self.0.list()
    }
}

/// Panics on the render thread once the file `kill-the-renderer` exists.
struct RenderPanicLayer;

impl<S: Subscriber> Layer<S> for RenderPanicLayer {
    fn on_new_span(&self, span: &span::Attributes<'_>, _: &span::Id, _: Context<'_, S>) {
        let must_panic =
            span.metadata().name() == "render" && Path::new("kill-the-renderer").exists();
        assert!(!must_panic, "the driver fell over");
    }
}

//! Prints the time and peak memory of a save and a load, beside serde_json on plain structs of the
//! same data, and the cost of recording.
//!
//! Each figure comes from a process of its own, since peak memory only grows. Only Linux reports it.
#![expect(clippy::disallowed_methods, reason = "it measures the wall clock")]

use std::{env, fs, path::Path, process::Command, time::Instant};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

const REPEATS: usize = 5;
const FRAMES: u32 = 600;

#[derive(Serialize, Deserialize)]
struct Crowd(u32);

#[derive(Serialize, Deserialize)]
struct Drift(Vec2);

impl Scene for Crowd {
    const NAME: &str = "crowd";

    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Drift,)>();
    }

    fn enter(&mut self, cx: &mut Cx) {
        for _ in 0..self.0 {
            let at = Transform::at(cx.rng.range(0.0..960.0), cx.rng.range(0.0..540.0));
            cx.world.spawn((at, Shape::circle(2.0), Drift(cx.rng.direction())));
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        for (row, (at, drift)) in cx.world.each::<(&mut Transform, &Drift)>() {
            at.pos += drift.0 * row.dt();
        }
    }
}

/// One line of a save, as a plain struct.
#[derive(Serialize, Deserialize)]
struct Row {
    id: u64,
    born: u64,
    components: Components,
}

#[derive(Serialize, Deserialize)]
struct Components {
    #[serde(rename = "Drift")]
    drift: Drift,
    #[serde(rename = "greenroom::Shape")]
    shape: Shape,
    #[serde(rename = "greenroom::Transform")]
    transform: Transform,
}

/// The milliseconds that serde_json takes to write the game's entities, and to read them.
async fn plain_json(game: &mut Headless) -> Result<(f64, f64), Error> {
    let rows = |_: &mut Crowd, cx: &mut Cx| {
        let all = (0..).zip(cx.world.iter::<(&Drift, &Shape, &Transform)>());
        Vec::from_iter(all.map(|(born, (entity, (drift, shape, &transform)))| {
            let components = Components { drift: Drift(drift.0), shape: shape.clone(), transform };
            Row { id: entity.to_bits().get(), born, components }
        }))
    };
    let (rows, mut text) = (game.with(rows).await?, String::new());
    let write = time(async || {
        text = serde_json::to_string(&rows).unwrap();
        Ok(())
    });
    let write = write.await?.0;
    let read = time(async || {
        assert_eq!(serde_json::from_str::<Vec<Row>>(&text).unwrap().len(), rows.len());
        Ok(())
    });
    Ok((write, read.await?.0))
}

fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
    kibibytes.map_or("unknown".into(), |it| format!("{} MiB", it >> 10))
}

/// Runs `work` several times. Returns the median time in milliseconds, and the peak memory after
/// the first run.
async fn time(mut work: impl AsyncFnMut() -> Result<(), Error>) -> Result<(f64, String), Error> {
    let (mut times, mut peak) = (Vec::new(), None);
    for _ in 0..REPEATS {
        let start = Instant::now();
        work().await?;
        times.push(start.elapsed());
        peak.get_or_insert_with(peak_memory);
    }
    times.sort();
    Ok((times[REPEATS / 2].as_secs_f64() * 1e3, peak.unwrap_or_default()))
}

async fn measure(operation: &str, entities: u32, folder: &Path) -> Result<String, Error> {
    let game = Game::new("crowd").scene::<Crowd>().save_dir(folder);
    let game = if operation == "record" { game.record(folder.join("replay")) } else { game };
    let mut game = game.headless(Crowd(if operation == "load" { 0 } else { entities })).await?;
    let size = |file| fs::metadata(folder.join(file)).map_or(0, |it| it.len() >> 10);
    Ok(match operation {
        "save" => {
            let (ms, peak) = time(async || game.save("slot").await).await?;
            let (write, read) = plain_json(&mut game).await?;
            let (ratio, file) = (ms / (write + read), size("slot.json"));
            format!("{ms:.0} ms, {ratio:.1}x a plain write and read, peak {peak}, file {file} KiB")
        }
        "load" => {
            let (ms, peak) = time(async || game.load("slot").await).await?;
            format!(
                "{ms:.0} ms, {:.1}x a plain read, peak {peak}",
                ms / plain_json(&mut game).await?.1
            )
        }
        "hash" => format!("{:.2} ms", time(async || game.state_hash().await.map(drop)).await?.0),
        _ => {
            let (ms, peak) = time(async || game.step(FRAMES).await).await?;
            let per_frame = ms / f64::from(FRAMES);
            format!("{per_frame:.3} ms a frame, peak {peak}, replay {} KiB", size("replay"))
        }
    })
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = env::args().collect();
    if let [_, flag, operation, entities, folder] = &arguments[..]
        && flag == "--measure"
    {
        let figures = measure(operation, entities.parse()?, Path::new(folder)).await?;
        println!("{entities:>6} entities, {operation:<6} {figures}");
        return Ok(());
    }
    // `cargo test --all-targets` also runs this program, unoptimised and without `--bench`.
    if !arguments.iter().any(|it| it == "--bench") {
        return Ok(());
    }
    for entities in ["100", "10000", "100000"] {
        let folder = tempfile::tempdir()?;
        for operation in ["play", "record", "hash", "save", "load"] {
            let mut child = Command::new(env::current_exe()?);
            let status =
                child.args(["--measure", operation, entities]).arg(folder.path()).status()?;
            assert!(status.success(), "measuring `{operation}` failed");
        }
    }
    Ok(())
}

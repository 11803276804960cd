//! Tests of a slot on a simulated disk that fails, or loses power, at each operation of a save in
//! turn.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use greenroom_protocol::{store::StoreResult, value::Tape};

use super::{
    job::{StoreJob, StoreWork},
    operations::Store,
};
use crate::{
    config::Config,
    format::{Author, GameCapture},
    platform::{
        File, MemoryStorage, Storage,
        atomic_write::{self, Disk},
    },
};

const FOLDER: &str = "/saves";

#[derive(Clone, Copy, Debug)]
enum Failure {
    /// One operation fails, as on a full disk.
    Error,
    /// The power fails: that operation and all later ones never happen.
    Crash,
}

#[derive(Default)]
struct Inode {
    cached: Vec<u8>,
    flushed: Vec<u8>,
}

/// The simulated disk. File names and contents reach it separately, and each is sure to be there
/// only once it has been flushed.
#[derive(Default)]
struct State {
    inodes: Vec<Inode>,
    cached_names: BTreeMap<PathBuf, usize>,
    flushed_names: BTreeMap<PathBuf, usize>,
    operations: usize,
    failure: Option<(usize, Failure)>,
}

#[derive(Clone, Default)]
struct FakeDisk(Arc<Mutex<State>>);

impl FakeDisk {
    fn operate<R>(&self, operation: impl FnOnce(&mut State) -> Option<R>) -> io::Result<R> {
        let state = &mut *self.0.lock().unwrap();
        state.operations += 1;
        match state.failure {
            Some((at, Failure::Error)) if state.operations == at => {
                Err(io::ErrorKind::StorageFull.into())
            }
            Some((at, Failure::Crash)) if state.operations >= at => {
                Err(io::Error::other("no power"))
            }
            _ => operation(state).ok_or(io::ErrorKind::NotFound.into()),
        }
    }

    /// Every way in which the disk may come back after a loss of power.
    fn after_power_loss(&self) -> Vec<MemoryStorage> {
        let state = self.0.lock().unwrap();
        let mut disks = Vec::new();
        for names in [&state.cached_names, &state.flushed_names] {
            for cache_survives in [true, false] {
                let disk = MemoryStorage::new();
                for (path, &inode) in names {
                    let Inode { cached, flushed } = &state.inodes[inode];
                    let name = path.file_name().unwrap().to_str().unwrap();
                    disk.save(name, if cache_survives { cached } else { flushed }).unwrap();
                }
                disks.push(disk);
            }
        }
        disks
    }
}

impl Disk for FakeDisk {
    fn create_folder(&self, _: &Path) -> io::Result<()> {
        unreachable!("its folder is always there")
    }

    fn is_folder(&self, _: &Path) -> bool {
        true
    }

    fn lock_folder(&self, _: &Path) -> Option<File> {
        None
    }

    /// Takes three operations, so that a failure can leave the file empty or half written.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let inode = self.operate(|state| {
            state.inodes.push(Inode::default());
            state.cached_names.insert(path.into(), state.inodes.len() - 1);
            Some(state.inodes.len() - 1)
        })?;
        bytes.chunks(bytes.len().div_ceil(2)).try_for_each(|half| {
            self.operate(|state| state.inodes.get_mut(inode).map(|it| it.cached.extend(half)))
        })
    }

    fn flush_file(&self, path: &Path) -> io::Result<()> {
        self.operate(|state| {
            let inode = &mut state.inodes[*state.cached_names.get(path)?];
            inode.flushed = inode.cached.clone();
            Some(())
        })
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.operate(|state| {
            let inode = state.cached_names.remove(from)?;
            state.cached_names.insert(to.into(), inode);
            Some(())
        })
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.operate(|state| state.cached_names.remove(path).map(drop))
    }

    fn flush_folder(&self, _: &Path) -> io::Result<()> {
        self.operate(|state| {
            state.flushed_names = state.cached_names.clone();
            Some(())
        })
    }
}

impl Storage for FakeDisk {
    fn load(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        let path = Path::new(FOLDER).join(key);
        self.operate(|state| {
            Some(state.cached_names.get(&path).map(|&it| state.inodes[it].cached.clone()))
        })
    }

    fn save(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        atomic_write::replace(self, Path::new(FOLDER), key, bytes)
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        atomic_write::remove(self, Path::new(FOLDER), key)
    }

    fn list(&self) -> io::Result<Vec<String>> {
        unreachable!("these tests list nothing")
    }
}

fn run(storage: impl Storage, work: StoreWork) -> Result<StoreResult, String> {
    let mut store = Store::new(
        crate::platform::SaveLocation::chosen(storage).unwrap(),
        Config::new("test").format,
        Author::Player,
    );
    pollster::block_on(store.run(StoreJob { id: None, name: "slot".into(), work })).result
}

fn save(disk: &FakeDisk, label: &str) -> Result<StoreResult, String> {
    let game = Tape::of(&BTreeMap::from([("score", 1)])).unwrap();
    let capture = GameCapture { game, scenes: Vec::new(), pointer: None, is_partial: false };
    let check_loadable = Box::new(|_| Ok(()));
    run(disk.clone(), StoreWork::Save { label: label.into(), capture, check_loadable })
}

/// The label in the slot's own file, or None if there is no file. A backup does not count.
fn label_in(disk: MemoryStorage) -> Option<String> {
    disk.load("slot.json").unwrap()?;
    match run(disk, StoreWork::Read) {
        Ok(StoreResult::Read { save, fallback: None, .. }) => {
            save.outline()["label"].as_str().map(Into::into)
        }
        other => panic!("the slot's file is not whole: {other:?}"),
    }
}

/// Does `work` on a slot with these earlier saves, with a failure at each of its operations in turn.
/// `check` is given whether it claimed success, and the slot's label in each way that it may be left.
fn at_every_operation(
    earlier: &[&str],
    work: impl Fn(&FakeDisk) -> Result<StoreResult, String>,
    check: impl Fn(bool, Option<&str>),
) -> usize {
    for at in 1.. {
        for failure in [Failure::Error, Failure::Crash] {
            let disk = FakeDisk::default();
            earlier.iter().for_each(|label| assert!(save(&disk, label).is_ok()));
            let before = disk.0.lock().unwrap().operations;
            disk.0.lock().unwrap().failure = Some((before + at, failure));
            let succeeded = work(&disk).is_ok();
            disk.after_power_loss()
                .into_iter()
                .for_each(|it| check(succeeded, label_in(it).as_deref()));
            if disk.0.lock().unwrap().operations < before + at {
                assert!(succeeded);
                return at - 1;
            }
        }
    }
    unreachable!("work has an end")
}

#[test]
fn a_slot_holds_the_old_save_or_the_new_one_whichever_operation_fails() {
    for earlier in [&[][..], &["old"], &["older", "old"]] {
        let old = earlier.last().copied();
        let operations = at_every_operation(
            earlier,
            |disk| save(disk, "new"),
            |succeeded, label| {
                assert!(label == Some("new") || !succeeded && label == old, "{label:?}")
            },
        );
        assert!(operations >= 7, "only {operations} operations were tried");
    }
}

#[test]
fn a_delete_that_fails_never_brings_an_older_save_back() {
    let delete = |disk: &FakeDisk| {
        let deleted = run(disk.clone(), StoreWork::Delete);
        for left in disk.after_power_loss() {
            let has = |key| left.load(key).unwrap().is_some();
            assert!(has("slot.json") || !has("slot.json.bak"));
        }
        deleted
    };
    let check = |succeeded: bool, label: Option<&str>| {
        assert!(label.is_none() || !succeeded && label == Some("old"), "{label:?}");
    };
    assert!(at_every_operation(&["older", "old"], delete, check) >= 4);
}

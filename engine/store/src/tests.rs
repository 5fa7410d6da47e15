//! The user's files on a real disk.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use gemlock_core::test_games::SharedTally;
use gemlock_core::{Input, World};
use gemlock_runtime::local::SaveFile;
use gemlock_runtime::online::OnlineError;
use gemlock_runtime::{Access, Document, Error, Storage};

use crate::{Disk, Home};

#[test]
fn programs_that_start_at_once_get_one_private_identity() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Home::open(&folder.path().join("new")).unwrap().key();
    let keys = std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(open)).map(|it| it.join().unwrap())
    });
    assert_eq!(keys, [open(); 8]);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let file = folder.path().join("new/identity").metadata().unwrap();
        assert_eq!(file.permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn damaged_files_are_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::open(folder.path()).unwrap();
    for name in ["ticket", "identity"] {
        fs::write(folder.path().join(name), "0".repeat(63)).unwrap();
    }
    assert!(matches!(home.ticket(), Err(OnlineError::Ticket(_))));
    assert!(matches!(Home::open(folder.path()), Err(OnlineError::Identity(_))));
    assert_eq!(fs::read(folder.path().join("identity")).unwrap().len(), 63);
}

#[test]
fn a_write_replaces_the_whole_file_and_leaves_no_draft_even_if_it_fails() {
    let folder = tempfile::tempdir().unwrap();
    let (path, blocked) = (folder.path().join("new/a.txt"), folder.path().join("new/b.txt"));
    Disk.write(&path, b"a long text", Access::Shared).unwrap();
    let reader = fs::File::open(&path).unwrap();
    Disk.write(&path, b"short", Access::Private).unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap(), "a long text");
    assert_eq!(fs::read(&path).unwrap(), b"short");

    fs::create_dir_all(blocked.join("inner")).unwrap();
    assert!(matches!(Disk.write(&blocked, b"x", Access::Shared), Err(Error::Unwritable { .. })));
    assert_eq!(Disk.files_in(&folder.path().join("new")), [path]);
}

#[cfg(unix)]
#[test]
fn a_shared_file_has_the_usual_permissions_and_a_private_one_is_its_owners() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let [usual, shared, private] = ["a", "b", "c"].map(|name| folder.path().join(name));
    fs::write(&usual, "").unwrap();
    Disk.write(&shared, b"", Access::Shared).unwrap();
    Disk.write(&private, b"", Access::Private).unwrap();
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&shared), mode(&private)), (mode(&usual), 0o600));
}

#[test]
fn a_document_whose_write_fails_once_loses_nothing() {
    let home = tempfile::tempdir().unwrap();
    let (folder, path) = (home.path().join("in"), home.path().join("in/a.toml"));
    for is_changed_again in [true, false] {
        fs::write(&folder, "a file is in the folder's way").unwrap();
        let mut document = Document::<BTreeMap<String, u32>>::open(Arc::new(Disk), path.clone());
        document.value.insert("a".into(), 1);
        assert!(document.save().is_err());
        assert_eq!(document.save(), Ok(()), "the same failure is reported once");
        fs::remove_file(&folder).unwrap();
        if is_changed_again {
            document.value.insert("a".into(), 2);
            document.save().unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), "a = 2\n");
        } else {
            drop(document);
            assert_eq!(fs::read_to_string(&path).unwrap(), "a = 1\n");
        }
        fs::remove_dir_all(&folder).unwrap();
    }
}

#[test]
fn progress_that_could_not_be_saved_is_tried_again_on_closing() {
    let home = tempfile::tempdir().unwrap();
    let (path, mut setup) = (home.path().join("game/a.txt"), SharedTally::setup(1, 100));
    let mut file = SaveFile::open::<SharedTally>(Arc::new(Disk), &path, &mut setup).unwrap();
    let mut world = World::<SharedTally>::new(&setup).unwrap();
    fs::create_dir(&path).unwrap();
    world.step(&[Input::command(&5_u32)]);
    file.update(&world);
    assert!(file.problem().unwrap().starts_with("Your progress is not saved"));
    fs::remove_dir(&path).unwrap();
    file.close().unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), "5");
}

#[cfg(unix)]
#[test]
fn progress_is_written_through_a_link_and_beside_a_file_that_was_edited() {
    let folder = tempfile::tempdir().unwrap();
    let [link, real, beside] =
        ["link.txt", "real.txt", "real.1.txt"].map(|name| folder.path().join(name));
    fs::write(&real, " 0").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    let mut setup = SharedTally::setup(1, 100);
    let mut open = |path| SaveFile::open::<SharedTally>(Arc::new(Disk), path, &mut setup);
    let mut file = open(&link).unwrap();
    assert!(matches!(open(&real), Err(Error::InUse(_))));
    let mut world = World::<SharedTally>::new(&setup).unwrap();
    let mut add = |amount: u32| {
        world.step(&[Input::command(&amount)]);
        file.update(&world);
        (file.problem(), fs::read_to_string(&real).unwrap())
    };
    assert_eq!(add(0), (None, " 0".into()), "an unchanged save is not rewritten");
    assert_eq!((add(5), link.is_symlink()), ((None, "5".into()), true));
    fs::write(&real, "mine").unwrap();
    let [_, (problem, kept)] = [2, 3].map(add);
    assert!(problem.unwrap().ends_with("real.1.txt") && kept == "mine");
    assert_eq!(fs::read_to_string(beside).unwrap(), "10");
}

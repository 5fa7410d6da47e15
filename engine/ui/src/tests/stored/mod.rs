//! The window's files as the first release stores them. Every later version must open them whole.

use std::path::Path;

use gemlock_runtime::local::MatchSave;
use gemlock_runtime::read_toml;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::scores::Scores;
use crate::settings::Settings;

fn check<T: Serialize + DeserializeOwned>(text: &str, keys: usize) {
    let home = super::Home::default();
    let read = |text: &str| {
        home.write("file", text);
        read_toml::<T>(&*home.0, Path::new("home/file"))
            .map(|value| toml::Table::try_from(value).unwrap())
    };
    let (first, opened): (toml::Table, _) = (text.parse().unwrap(), read(text).unwrap());
    assert!(first.len() == keys && first.iter().all(|(key, value)| opened.get(key) == Some(value)));
    for newer in ["bots = 1\nformat = 2", &format!("added = 1\n{text}")] {
        assert!(read(newer).unwrap_err().to_string().ends_with("a newer version of Gemlock"));
    }
    assert!(!read("format = 'one'").unwrap_err().to_string().contains("newer"));
}

#[test]
fn each_opens_whole_and_a_newer_one_is_called_that() {
    check::<Settings>(include_str!("settings-1.toml"), 11);
    check::<Scores>(include_str!("scores-1.toml"), 2);
    check::<MatchSave>(include_str!("format-1.save"), 3);
}

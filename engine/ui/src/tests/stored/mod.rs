//! The window's files as the first release stores them. Every later version must open them whole.

use std::path::Path;

use gemlock_runtime::local::MatchSave;
use gemlock_runtime::read_toml;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::scores::ScoresFile;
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
    check::<MatchSave>(include_str!("format-1.save"), 3);
}

/// The scores as they would be written again.
fn open_scores(text: &str) -> Result<toml::Table, String> {
    let home = super::Home::default();
    home.write("file", text);
    let file = ScoresFile::open(home.0.clone(), "home/file".into());
    file.problem().map_or_else(|| Ok(toml::Table::try_from(&file.value).unwrap()), Err)
}

#[test]
fn scores_of_format_1_become_the_first_era_and_format_2_opens_whole() {
    let texts = [include_str!("scores-1.toml"), include_str!("scores-2.toml")];
    let [first, second] = texts.map(|text| text.parse::<toml::Table>().unwrap());
    let migrated = open_scores(texts[0]).unwrap();
    assert_eq!(migrated["format"], 2.into());
    assert_eq!(migrated["eras"][0]["first_revision"], 1.into());
    assert_eq!(migrated["eras"][0]["scores"], first["scores"]);
    assert_eq!(open_scores(texts[1]), Ok(second));
    for newer in ["scores = 1\nformat = 3", &format!("added = 1\n{}", texts[1])] {
        assert!(open_scores(newer).unwrap_err().contains("a newer version of Gemlock"));
    }
}

//! One row for each chapter of a match and each player, as CSV or JSON.

use std::ops::RangeInclusive;
use std::path::Path;

use gemlock_cli::terminal::{escape, escape_json};
use gemlock_cli::{Error, OutputFile, PlayInTerminal, ReplayFile, Status};
use gemlock_core::Frame;
use gemlock_viewer::{Chronicle, Commentator, Row};
use serde_json::{Map, Value as Json, json};

/// Without it, Excel reads a CSV file in the system's legacy code page.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Writes the chapters that end within the frames, and returns how many rows that made.
pub(super) fn write<C: Commentator>(
    file: &ReplayFile,
    frames: RangeInclusive<Frame>,
    out: &Path,
    kind: &str,
) -> Result<(u64, Status), Error> {
    let measures = C::MEASURES.iter().map(|measure| measure.name);
    let columns: Vec<_> = [C::CHAPTER, "seat", "player", "start_frame", "end_frame", "actions"]
        .into_iter()
        .chain(measures)
        .collect();
    let opening =
        if kind == "csv" { columns[..3].join(",") } else { "{\n  \"match_id\"".to_owned() };
    let output = OutputFile::new(out, kind, |start| {
        start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start).starts_with(opening.as_bytes())
    })?;

    let setup = file.replay().setup();
    let (chronicle, mismatch) = Chronicle::<C>::of(file.playback()?);
    file.check_budget(mismatch)?;
    let cells = |Row { chapter, seat, start, reading, .. }: &Row| {
        let known = [
            json!(chapter),
            json!(seat),
            json!(setup.players[seat.index()].name),
            json!(start),
            json!(reading.frame),
            json!(reading.actions),
        ];
        known.into_iter().chain(reading.values.iter().copied().map(number)).collect::<Vec<_>>()
    };
    let rows: Vec<_> = chronicle
        .rows()
        .iter()
        .filter(|row| frames.contains(&row.reading.frame))
        .map(cells)
        .collect();
    let contents = if kind == "csv" {
        to_csv(&columns, &rows).map_err(Error::new)?
    } else {
        let named = |row: &Vec<Json>| {
            columns.iter().map(|&name| name.to_owned()).zip(row.clone()).collect::<Map<_, _>>()
        };
        let (match_id, rows) = (setup.match_id_hex(), rows.iter().map(named).collect::<Json>());
        let all = json!({ "match_id": match_id, "game": setup.game, "mode": setup.mode, "tick_rate": setup.tick_rate, "rows": rows });
        escape_json(&format!("{all:#}\n")).into()
    };
    output.write(&contents)?;
    Ok((rows.len() as u64, file.warn_of_problems(mismatch)))
}

/// To three decimals, and without any if it is whole.
fn number(value: f64) -> Json {
    if value.fract() == 0.0 {
        (value as i64).into()
    } else {
        ((value * 1000.0).round() / 1000.0).into()
    }
}

fn to_csv(columns: &[&str], rows: &[Vec<Json>]) -> csv::Result<Vec<u8>> {
    let mut bytes = BYTE_ORDER_MARK.to_vec();
    // Text is always quoted, since a spreadsheet may be set to split at semicolons.
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    for row in rows {
        writer.write_record(
            row.iter().map(|cell| cell.as_str().map_or_else(|| cell.to_string(), inert)),
        )?;
    }
    writer.flush()?;
    bytes
        .extend(format!("{}\n", columns.join(",")).bytes().chain(writer.get_ref().iter().copied()));
    Ok(bytes)
}

/// Text that no spreadsheet takes for a formula, a number or a date. One that splits at semicolons
/// ignores quotes in the middle of a line, so what follows a semicolon is made inert as well.
fn inert(text: &str) -> String {
    let guard = |piece: &str| match piece.trim_start_matches([' ', '"']).chars().next() {
        Some(first) if "=+-@＝＋－＠".contains(first) || first.is_ascii_digit() => {
            format!("'{piece}")
        }
        _ => piece.to_owned(),
    };
    escape(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text_in_a_spreadsheet() {
        let names = ["Onyx, \"Jr\"", "=1+1", " @SUM(A1)", "\t-2", "a;=B1", "1/2", "玩家"];
        let rows = names.map(|name| vec![json!(name), json!(-1)]);
        let expected = "\u{feff}player,gold\n\"Onyx, \"\"Jr\"\"\",-1\n\"'=1+1\",-1\n\"' @SUM(A1)\",-1\n\"\\t-2\",-1\n\"a;'=B1\",-1\n\"'1/2\",-1\n\"玩家\",-1\n";
        assert_eq!(
            String::from_utf8(to_csv(&["player", "gold"], &rows).unwrap()).unwrap(),
            expected
        );
    }
}

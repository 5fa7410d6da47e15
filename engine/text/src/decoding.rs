//! Turns bytes into text, and refuses those that are none.

use encoding_rs::{DecoderResult, UTF_8};

/// Bytes that are not valid in their encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "line {line}: this is not {encoding} text. Save the file as UTF-8, which Excel calls \
     \"CSV UTF-8\""
)]
#[non_exhaustive]
pub struct DecodeError {
    /// The line of the first such byte, from 1.
    pub line: usize,
    /// What the bytes were read as.
    pub encoding: &'static str,
}

/// Bytes as text. They are UTF-8, or UTF-16 if a byte order mark says so.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    let mut decoder = UTF_8.new_decoder();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.expect("the bytes fit in memory"));
    if decoder.decode_to_string_without_replacement(bytes, &mut text, true).0
        == DecoderResult::InputEmpty
    {
        return Ok(text);
    }
    let line = normalize_line_ends(&text).matches('\n').count() + 1;
    Err(DecodeError { line, encoding: decoder.encoding().name() })
}

/// Ends every line with a line feed, whether it had that, a carriage return, or both.
pub fn normalize_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_do_not_decode_are_named_by_their_line() {
        let fault = |bytes: &[u8]| decode(bytes).map_err(|error| (error.line, error.encoding));
        for line_end in ["\n", "\r\n", "\r"] {
            let start = ["Name", "\u{fffd}", "Jos"].join(line_end);
            assert_eq!(fault(&[start.as_bytes(), b"\xe9,"].concat()), Err((3, "UTF-8")));
        }
        assert_eq!(fault(b"\xef\xbb\xbfcut \xc3"), Err((1, "UTF-8")));
        assert_eq!(fault(b"\xff\xfea\0\n\0\x00\xd8b\0"), Err((2, "UTF-16LE")));
        assert_eq!(fault(b"\xfe\xff\0a\0"), Err((1, "UTF-16BE")));
    }
}

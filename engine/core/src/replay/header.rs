//! The start of a replay: the magic, the format version and the compressed setup.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::{FORMAT_VERSION, ReplayError};
use crate::Setup;

/// The high first byte and the line feed reveal a transfer that treated the file as text.
pub(super) const MAGIC: &[u8; 8] = b"\x89GEMLCK\n";

/// Archive formats that a replay may arrive in, each with the offset and the bytes of its magic
/// number.
const ARCHIVES: [(&str, usize, &[u8]); 8] = [
    ("a zip", 0, b"PK\x03\x04"),
    ("a 7z", 0, b"7z\xbc\xaf\x27\x1c"),
    ("a RAR", 0, b"Rar!\x1a\x07"),
    ("a gzip", 0, b"\x1f\x8b"),
    ("a bzip2", 0, b"BZh"),
    ("an xz", 0, b"\xfd7zXZ\0"),
    ("a zstd", 0, b"\x28\xb5\x2f\xfd"),
    ("a tar", 257, b"ustar"),
];

const MAX_SETUP_BYTES: usize = 1 << 20;

pub(super) fn write(setup: &Setup) -> Vec<u8> {
    let packed = compress_to_vec(&setup.to_bytes(), 9);
    let mut header = MAGIC.to_vec();
    header.extend(FORMAT_VERSION.to_le_bytes());
    header.extend((packed.len() as u32).to_le_bytes());
    append_checksum(&mut header);
    header.extend(packed);
    append_checksum(&mut header);
    header
}

/// Returns the format's version, the setup and the length of the header.
pub(super) fn read(file: &[u8]) -> Result<(u16, Setup, usize), ReplayError> {
    if file.is_empty() {
        return Err(ReplayError::Empty);
    }
    if !file.iter().zip(MAGIC).all(|(found, expected)| found == expected) {
        let matches = |(_, at, magic): &&(_, usize, &[u8])| {
            file.get(*at..).is_some_and(|rest| rest.starts_with(magic))
        };
        let archive = ARCHIVES.iter().find(matches);
        return Err(archive.map_or(ReplayError::Foreign, |(kind, ..)| ReplayError::Archive(kind)));
    }
    let &[.., v0, v1, l0, l1, l2, l3] = checksummed(file, MAGIC.len() + 6)? else {
        unreachable!("the prefix has fourteen bytes")
    };
    let version = u16::from_le_bytes([v0, v1]);
    if version > FORMAT_VERSION {
        return Err(ReplayError::NewerFormat(version));
    }
    let packed_len = u32::from_le_bytes([l0, l1, l2, l3]) as usize;
    if version == 0 || packed_len > MAX_SETUP_BYTES {
        return Err(ReplayError::DamagedHeader("its version or length is impossible".into()));
    }
    let start = MAGIC.len() + 6 + CHECKSUM_BYTES;
    let header = checksummed(file, start + packed_len)?;
    let bytes = decompress_to_vec_with_limit(&header[start..], MAX_SETUP_BYTES).map_err(|_| {
        ReplayError::DamagedHeader(format!(
            "the setup does not inflate within {MAX_SETUP_BYTES} bytes"
        ))
    })?;
    let Ok((setup, [])) = postcard::take_from_bytes::<Setup>(&bytes) else {
        return Err(ReplayError::DamagedHeader("the setup is malformed".into()));
    };
    setup.check_limits().map_err(|error| ReplayError::DamagedHeader(error.to_string()))?;
    Ok((version, setup, header.len() + CHECKSUM_BYTES))
}

const CHECKSUM_BYTES: usize = 4;

fn append_checksum(header: &mut Vec<u8>) {
    header.extend(crc32fast::hash(header).to_le_bytes());
}

/// The first `len` bytes, if their checksum follows them.
fn checksummed(file: &[u8], len: usize) -> Result<&[u8], ReplayError> {
    let (bytes, checksum) =
        file.get(..len + CHECKSUM_BYTES).ok_or(ReplayError::CutInHeader)?.split_at(len);
    if crc32fast::hash(bytes).to_le_bytes() != checksum {
        return Err(ReplayError::DamagedHeader("its checksum does not match".into()));
    }
    Ok(bytes)
}

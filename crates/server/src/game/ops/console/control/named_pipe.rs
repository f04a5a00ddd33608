//! The control socket on Windows. All users name their pipes in one place, so this one has a random name, which
//! nobody can take first, and a file in the folder says what it is.

use std::{
    fs::{self, File},
    io::{self, Write},
    os::windows::fs::OpenOptionsExt,
    path::Path,
};

use farstep_shared::game::secret::{Digest, Secret, access};
use interprocess::os::windows::{
    named_pipe::{DuplexPipeStream, PipeListener, PipeListenerOptions, pipe_mode::Bytes},
    security_descriptor::SecurityDescriptor,
};
use widestring::U16CString;

const NAME_FILE: &str = "pipe";
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

/// Callers find the pipe until this is dropped. Windows removes the file however the process ends, so that it never
/// leads to a pipe that another user has since made.
pub(super) type Address = File;

fn path(name: Digest) -> String {
    format!(r"\\.\pipe\farstep-{name}")
}

pub(super) fn listen(folder: &Path) -> io::Result<(PipeListener<Bytes, Bytes>, Address)> {
    let name = Secret::generate()?.digest();
    let access = U16CString::from_str_truncate(access::owners_only(folder)?);
    let listener = PipeListenerOptions::new()
        .path(path(name))
        .accept_remote(false)
        .security_descriptor(Some(SecurityDescriptor::deserialize(&access)?))
        .create_duplex()?;
    let mut address = File::options()
        .write(true)
        .create(true)
        .truncate(true)
        .custom_flags(FILE_FLAG_DELETE_ON_CLOSE)
        .open(folder.join(NAME_FILE))?;
    address.write_all(name.to_string().as_bytes())?;
    Ok((listener, address))
}

pub(super) fn connect(folder: &Path) -> io::Result<DuplexPipeStream<Bytes>> {
    let name = fs::read_to_string(folder.join(NAME_FILE))?.parse().map_err(io::Error::other)?;
    DuplexPipeStream::connect_by_path(path(name))
}

mod format;
mod revisions;
mod seeking;
mod signatures;

/** Why a call failed, for a program to act on. A code that has been released stays. */
export type ErrorCode =
  | CallFault
  | PathFault
  | DiskFault
  | FileFault
  | AddressFault
  | EditFault
  | HistoryFault
  | GitFault
  | "changed_on_disk"
  | "pair_changed"
  | "bad_config"
  | "internal_error";

type CallFault =
  | "bad_argument"
  | "bad_item"
  | "bad_pattern"
  | "bad_tag"
  | "cancelled"
  | "lone_surrogate"
  | "pattern_timeout"
  | "read_only"
  | "too_deep"
  | "too_large"
  | "too_many_edits"
  | "unknown_tool";

type PathFault =
  | "already_exists"
  | "bad_path"
  | "bad_root"
  | "not_a_file"
  | "not_found"
  | "outside_root"
  | "share_not_allowed";

type DiskFault = "backup_blocked" | "disk_full" | "io_error" | "lock_timeout" | "permission_denied" | "read_only_file";

/** The file does not open as what it should be. */
type FileFault =
  | "conflict_markers"
  | "cut_off"
  | "extra_data"
  | "future_version"
  | "html_page"
  | "lfs_pointer"
  | "not_a_notebook"
  | "not_an_image"
  | "not_utf8"
  | "syntax_error"
  | "unsupported_version";

type AddressFault =
  | "ambiguous_id"
  | "ambiguous_section"
  | "bad_index"
  | "bad_line"
  | "bad_place"
  | "cell_deleted"
  | "cell_not_found"
  | "mime_not_found"
  | "name_not_found"
  | "not_one_cell"
  | "section_not_found";

type EditFault =
  | "has_attachments"
  | "has_outputs"
  | "invalid_result"
  | "mixed_types"
  | "needs_repair"
  | "no_analysis"
  | "not_markdown"
  | "not_neighbours"
  | "not_paired"
  | "not_unique"
  | "stale_marker"
  | "text_not_found"
  | "unknown_cell_type"
  | "unsafe_rename";

type HistoryFault =
  | "cannot_keep"
  | "history_damaged"
  | "no_history"
  | "nothing_to_recover"
  | "nothing_to_redo"
  | "nothing_to_undo"
  | "rev_not_found";

type GitFault = "git_failed" | "no_git";

CREATE TABLE `synced_entries` (
	`entry_key` integer PRIMARY KEY NOT NULL,
	`file_key` integer NOT NULL,
	FOREIGN KEY (`entry_key`) REFERENCES `entries`(`key`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`file_key`) REFERENCES `synced_files`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `synced_entries_file` ON `synced_entries` (`file_key`);--> statement-breakpoint
CREATE TABLE `synced_files` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`space` text NOT NULL,
	`path_hash` text NOT NULL,
	`path` text,
	`stamp` text NOT NULL,
	`excluded_by` text,
	`progress` text,
	`problem` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `synced_files_path` ON `synced_files` (`space`,`path_hash`);--> statement-breakpoint
CREATE INDEX `synced_files_stamp` ON `synced_files` (`space`,`stamp`);--> statement-breakpoint
CREATE TABLE `synced_sessions` (
	`space` text NOT NULL,
	`id_hash` text NOT NULL,
	PRIMARY KEY(`space`, `id_hash`)
);

CREATE TABLE `deletions` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`space_hash` text NOT NULL,
	`kind` text NOT NULL,
	`created_at` integer NOT NULL,
	`counts` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `deletions_space` ON `deletions` (`space_hash`);--> statement-breakpoint
CREATE TABLE `erasures` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`space_key` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tombstones` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`deletion_key` integer NOT NULL,
	`session_hash` text NOT NULL,
	`clue_hash` text,
	`derived_id` text,
	`is_whole` integer NOT NULL,
	`hides_title` integer NOT NULL,
	`marks` text NOT NULL,
	FOREIGN KEY (`deletion_key`) REFERENCES `deletions`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `tombstones_session` ON `tombstones` (`session_hash`);--> statement-breakpoint
CREATE INDEX `tombstones_clue` ON `tombstones` (`clue_hash`);--> statement-breakpoint
CREATE INDEX `tombstones_deletion` ON `tombstones` (`deletion_key`);
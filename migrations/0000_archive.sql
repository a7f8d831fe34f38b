CREATE TABLE `entries` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`session_key` integer NOT NULL,
	`kind` text NOT NULL,
	`id` text NOT NULL,
	`position` integer,
	`role` text,
	`name` text,
	`created_at` integer NOT NULL,
	`superseded_at` integer,
	`hash` text NOT NULL,
	`model` text,
	`usage` text,
	`covers_from` integer,
	`covers_to` integer,
	`content` text NOT NULL,
	FOREIGN KEY (`session_key`) REFERENCES `sessions`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `entries_id` ON `entries` (`session_key`,`id`);--> statement-breakpoint
CREATE INDEX `entries_order` ON `entries` (`session_key`,`position`);--> statement-breakpoint
CREATE TABLE `index_tasks` (
	`sequence` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`space_key` integer NOT NULL,
	`stage` text NOT NULL,
	`entry_key` integer NOT NULL,
	`created_at` integer NOT NULL,
	`stale` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `index_tasks_entry` ON `index_tasks` (`entry_key`,`stage`);--> statement-breakpoint
CREATE INDEX `index_tasks_next` ON `index_tasks` (`stage`,`space_key`,`created_at`);--> statement-breakpoint
CREATE INDEX `index_tasks_oldest` ON `index_tasks` (`stage`,`space_key`);--> statement-breakpoint
CREATE TABLE `index_versions` (
	`space_key` integer NOT NULL,
	`stage` text NOT NULL,
	`version` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `index_versions_stage` ON `index_versions` (`space_key`,`stage`);--> statement-breakpoint
CREATE TABLE `sessions` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`space_key` integer NOT NULL,
	`id` text NOT NULL,
	`source` text NOT NULL,
	`title` text,
	`project` text,
	`git_branch` text,
	`parent_id` text,
	`origin` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`message_count` integer DEFAULT 0 NOT NULL,
	FOREIGN KEY (`space_key`) REFERENCES `spaces`(`key`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_id` ON `sessions` (`space_key`,`id`);--> statement-breakpoint
CREATE INDEX `sessions_recent` ON `sessions` (`space_key`,`updated_at`);--> statement-breakpoint
CREATE INDEX `sessions_origin` ON `sessions` (`space_key`,`origin`);--> statement-breakpoint
CREATE TABLE `spaces` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `spaces_name_unique` ON `spaces` (`name`);
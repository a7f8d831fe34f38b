CREATE TABLE `checkpoints` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`space_key` integer NOT NULL,
	`name` text NOT NULL,
	`session_key` integer,
	`after_key` integer,
	`project` text,
	`automatic` integer NOT NULL,
	`created_at` integer NOT NULL,
	`markdown` text NOT NULL,
	FOREIGN KEY (`space_key`) REFERENCES `spaces`(`key`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`session_key`) REFERENCES `sessions`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `checkpoints_name` ON `checkpoints` (`space_key`,`name`);--> statement-breakpoint
CREATE INDEX `checkpoints_session` ON `checkpoints` (`session_key`);--> statement-breakpoint
CREATE TABLE `fact_versions` (
	`entry_key` integer PRIMARY KEY NOT NULL,
	`fact_key` integer NOT NULL,
	`wording` text NOT NULL,
	`text` text NOT NULL,
	`reason` text,
	`source_key` integer,
	`source_quote` text,
	FOREIGN KEY (`entry_key`) REFERENCES `entries`(`key`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`fact_key`) REFERENCES `facts`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `fact_versions_fact` ON `fact_versions` (`fact_key`);--> statement-breakpoint
CREATE INDEX `fact_versions_wording` ON `fact_versions` (`wording`);--> statement-breakpoint
CREATE TABLE `facts` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`space_key` integer NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`session_key` integer,
	`project` text,
	`pinned` integer NOT NULL,
	`is_correction` integer NOT NULL,
	`is_standing` integer NOT NULL,
	`retired_at` integer,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`space_key`) REFERENCES `spaces`(`key`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`session_key`) REFERENCES `sessions`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `facts_id` ON `facts` (`space_key`,`id`);--> statement-breakpoint
CREATE INDEX `facts_standing` ON `facts` (`space_key`,`is_standing`);--> statement-breakpoint
CREATE INDEX `facts_session` ON `facts` (`session_key`);--> statement-breakpoint
CREATE TABLE `outdated` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`space_key` integer NOT NULL,
	`entry_key` integer NOT NULL,
	`hash` text NOT NULL,
	`quote` text,
	`fact_key` integer,
	`replaced_by` integer,
	`is_named` integer NOT NULL,
	FOREIGN KEY (`entry_key`) REFERENCES `entries`(`key`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`fact_key`) REFERENCES `facts`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `outdated_hash` ON `outdated` (`space_key`,`hash`);--> statement-breakpoint
CREATE INDEX `outdated_entry` ON `outdated` (`entry_key`);--> statement-breakpoint
CREATE INDEX `outdated_fact` ON `outdated` (`fact_key`);--> statement-breakpoint
CREATE TABLE `summary_corrections` (
	`entry_key` integer PRIMARY KEY NOT NULL,
	`session_key` integer NOT NULL,
	`summary_id` text NOT NULL,
	`corrects` text NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`entry_key`) REFERENCES `entries`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `summary_corrections_summary` ON `summary_corrections` (`session_key`,`summary_id`);--> statement-breakpoint
DROP INDEX `sessions_id`;--> statement-breakpoint
ALTER TABLE `sessions` ADD `holds_facts` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_id` ON `sessions` (`space_key`,`id`,`holds_facts`);
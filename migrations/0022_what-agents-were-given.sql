CREATE TABLE `given_briefs` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`space_key` integer NOT NULL,
	`session_id` text NOT NULL,
	`checkpoint_key` integer,
	`tokens` integer NOT NULL,
	`created_at` integer NOT NULL,
	`text` text,
	FOREIGN KEY (`space_key`) REFERENCES `spaces`(`key`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`checkpoint_key`) REFERENCES `checkpoints`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `given_briefs_session` ON `given_briefs` (`space_key`,`session_id`);--> statement-breakpoint
CREATE INDEX `given_briefs_checkpoint` ON `given_briefs` (`checkpoint_key`);--> statement-breakpoint
ALTER TABLE `reminders` ADD `start` integer;--> statement-breakpoint
ALTER TABLE `reminders` ADD `length` integer;
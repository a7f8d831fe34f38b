CREATE TABLE `rolling_sessions` (
	`session_key` integer PRIMARY KEY NOT NULL,
	`every_turns` integer,
	FOREIGN KEY (`session_key`) REFERENCES `sessions`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `rolling_summaries` (
	`session_key` integer NOT NULL,
	`summary_id` text NOT NULL,
	`first_key` integer NOT NULL,
	`messages` integer NOT NULL,
	`is_audited` integer DEFAULT false NOT NULL,
	PRIMARY KEY(`session_key`, `summary_id`),
	FOREIGN KEY (`session_key`) REFERENCES `sessions`(`key`) ON UPDATE no action ON DELETE cascade
);

CREATE TABLE `index_tables` (
	`name` text PRIMARY KEY NOT NULL,
	`generation` text NOT NULL,
	`written` integer NOT NULL,
	`shown` integer NOT NULL,
	`rebuild_until` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `replica_rows` (
	`sequence` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`source` text NOT NULL,
	`id` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `replica_rows_id` ON `replica_rows` (`source`,`id`);--> statement-breakpoint
CREATE TABLE `replica_state` (
	`archive` text PRIMARY KEY NOT NULL,
	`url` text NOT NULL,
	`run` text NOT NULL,
	`previous_run` text,
	`offered` integer NOT NULL
);

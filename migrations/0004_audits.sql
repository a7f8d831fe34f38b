CREATE TABLE `audits` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`space_key` integer NOT NULL,
	`summary_key` integer NOT NULL,
	`method` text NOT NULL,
	`created_at` integer NOT NULL,
	`faithful` integer NOT NULL,
	`score` real NOT NULL,
	`counts` text NOT NULL,
	`report` text NOT NULL,
	FOREIGN KEY (`space_key`) REFERENCES `spaces`(`key`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`summary_key`) REFERENCES `entries`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `audits_summary` ON `audits` (`summary_key`,`method`);--> statement-breakpoint
CREATE INDEX `audits_recent` ON `audits` (`space_key`);
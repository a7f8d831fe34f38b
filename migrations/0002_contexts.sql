CREATE TABLE `compactions` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`session_key` integer NOT NULL,
	`record` text NOT NULL,
	FOREIGN KEY (`session_key`) REFERENCES `sessions`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `compactions_session` ON `compactions` (`session_key`);--> statement-breakpoint
CREATE TABLE `contexts` (
	`session_key` integer PRIMARY KEY NOT NULL,
	`record` text NOT NULL,
	FOREIGN KEY (`session_key`) REFERENCES `sessions`(`key`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `custom_models` (
	`space_key` integer NOT NULL,
	`id` text NOT NULL,
	`record` text NOT NULL,
	FOREIGN KEY (`space_key`) REFERENCES `spaces`(`key`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `custom_models_id` ON `custom_models` (`space_key`,`id`);--> statement-breakpoint
ALTER TABLE `spaces` ADD `context_settings` text;
ALTER TABLE `index_versions` ADD `model` text;--> statement-breakpoint
ALTER TABLE `index_versions` ADD `outgoing_version` text;--> statement-breakpoint
ALTER TABLE `index_versions` ADD `outgoing_model` text;
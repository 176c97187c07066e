"""What an operations team does besides running the job: register classes, and keep mappers and blueprints."""

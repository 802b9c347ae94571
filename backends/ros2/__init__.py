"""ROS 2, through the rclpy of the user's own installation. It is imported only when something that needs it opens."""

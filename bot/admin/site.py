"""Register all the admin pages behind one access check, so that a new page cannot be left unprotected."""

from flask import Blueprint

from bot.admin import access, checks, insights, installations, labelling, models, notices, queue, retraining, trial
from bot.admin.fields import this_address
from bot.admin.places import place_of
from bot.web.page import serve_pages

blueprint = Blueprint("admin", __name__, url_prefix="/admin", template_folder="templates")
serve_pages(blueprint)
blueprint.before_request(access.guard)
for function in (access.csrf_token, notices.take_notice, place_of, this_address):
    blueprint.add_app_template_global(function)
for module in (access, checks, insights, queue, trial, labelling, models, retraining, installations):
    blueprint.register_blueprint(module.blueprint)
